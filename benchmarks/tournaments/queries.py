"""Counts the queries of requests, by answering them in a process that shares the server's database."""

import os
import secrets
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import django

from tests.support.callers import BASE, Caller, InProcess


def _set_up(environment):
    os.environ.update(environment, ALLOWED_HOSTS="testserver", BLACKJACK_LOG_REQUESTS="off")
    django.setup()


def _answer(method, path, token, body):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    headers = {"Idempotency-Key": secrets.token_hex(16)} if body else {}
    with CaptureQueriesContext(connection) as queries:
        response = Caller(InProcess(), token=token).send(method, path, body, headers)
    assert response.status_code == 200, response.content
    return response.json(), sum(not query["sql"].startswith(("BEGIN", "COMMIT")) for query in queries)


class CountingLine:
    """It can stand in for a load's `Line`. `queries` has the count of each request."""

    def __init__(self, environment):
        self._process = ProcessPoolExecutor(1, get_context("spawn"), _set_up, (environment,))
        self.queries = []

    def send(self, method, path, token, body=None):
        answer, count = self._process.submit(_answer, method, path, token, body).result()
        self.queries.append(count)
        return answer

    async def post(self, path, token, body, user=None):
        return self.send("POST", path.removeprefix(BASE), token, body)

    def close(self):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.shutdown()
