"""Runs a request through Django's WSGI handler, on a small fixed pool of threads.

Django's own ASGI handler starts a thread for every request and reads a body of any size.
"""

import time
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import close_caches
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.http import HttpResponseBase

from blackjack_api.core.database import busy, drop_broken_connection
from blackjack_api.core.middleware import REFUSAL
from blackjack_api.core.refusal import Refusal
from blackjack_api.server.environ import Send
from blackjack_api.server.threads import RequestThreads

PATIENCE_SECONDS = 10  # for a free thread; without a limit, a backlog would outlive its cause


class Reply(NamedTuple):
    response: HttpResponseBase
    headers: list[tuple[str, str]]


@cache
def _django() -> WSGIHandler:
    # Each thread keeps the connection that it took from the pool, rather than take one for every request.
    request_started.disconnect(close_old_connections)
    request_finished.disconnect(close_old_connections)
    # There is no log of queries to clear and no cache to close.
    request_started.disconnect(reset_queries)
    request_finished.disconnect(close_caches)
    return WSGIHandler()


def _reply(environ: dict[str, Any]) -> Reply:
    headers: list[tuple[str, str]] = []
    response: Any = _django()(environ, lambda status, given, *_: headers.extend(given))  # type: ignore[arg-type]
    if not response.streaming:
        response.close()
    return Reply(response, headers)


def refusal_reply(environ: dict[str, Any], refusal: Refusal) -> Reply:
    """The server's own refusal, with the id, log line, count and CORS headers of any other answer.

    It passes only the middleware that needs no database, so the event loop may call this.
    """
    return _reply(environ | {REFUSAL: refusal})


async def start_reply(send: Send, status: int, headers: list[tuple[str, str]]) -> None:
    encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


class Bridge:
    def __init__(self) -> None:
        _django()  # now, so that no request waits for it
        self._threads = RequestThreads(settings.REQUEST_THREADS, settings.SPARE_THREADS)

    async def ask(self, environ: dict[str, Any]) -> Reply:
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        return await self._threads.run(lambda: self._call_django(environ, give_up_at))

    def _call_django(self, environ: dict[str, Any], give_up_at: float) -> Reply:
        if time.monotonic() > give_up_at:
            return refusal_reply(environ, busy())
        drop_broken_connection()
        return _reply(environ)

    async def deliver(self, reply: Reply, send: Send) -> None:
        response: Any = reply.response
        await start_reply(send, response.status_code, reply.headers)
        if not response.streaming:
            await send({"type": "http.response.body", "body": response.content})
            return
        # A thread is borrowed for each piece, so a slow reader holds none.
        pieces = iter(response)
        try:
            while (piece := await self._threads.run(lambda: _next_piece(pieces))) is not None:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            await self._threads.run(response.close)


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    drop_broken_connection()
    return next(pieces, None)
