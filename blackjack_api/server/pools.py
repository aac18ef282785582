"""A pool of threads for each kind of request, so that heavy requests cannot take the threads that moves need."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from blackjack_api.core.db.connections import SLOW_STATEMENT_SECONDS, STATEMENT_SECONDS, statement_timeout
from blackjack_api.core.db.group_commit import run_group
from blackjack_api.core.db.sql import drop_broken_connection

T = TypeVar("T")


class WorkerPool:
    """Each thread keeps a database connection, which the connection pool's size in settings.py must allow for."""

    def __init__(
        self, name: str, threads: int, capacity: int, statement_seconds: float = SLOW_STATEMENT_SECONDS
    ) -> None:
        self.name = name
        self._capacity, self._statement_seconds = capacity, statement_seconds
        self._unfinished = 0
        self._executor = ThreadPoolExecutor(threads, name)

    @property
    def is_full(self) -> bool:
        return self._unfinished >= self._capacity

    async def run(self, call: Callable[[], T]) -> T:
        self._unfinished += 1
        try:
            return await asyncio.wrap_future(self._submit(call))
        finally:
            self._unfinished -= 1

    def _submit(self, call: Callable[[], T]) -> Future[T]:
        return self._executor.submit(self._with_database, call)

    def _with_database(self, call: Callable[[], T]) -> T:
        with suppress(Exception):  # the call then meets the same trouble, and reports it
            drop_broken_connection()
        with statement_timeout(self._statement_seconds):
            return call()


class GroupCommitPool(WorkerPool):
    """One thread, which runs all the calls that are waiting as one group."""

    def __init__(self, name: str, capacity: int) -> None:
        super().__init__(name, 1, capacity, STATEMENT_SECONDS)
        self._waiting: deque[Callable[[], None]] = deque()

    def _submit(self, call: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.append(partial(_resolve, future, call))
        self._executor.submit(self._run_waiting)
        return future

    def _run_waiting(self) -> None:
        if self._waiting:  # or an earlier group has taken them in
            self._with_database(lambda: run_group(lambda: self._waiting.popleft() if self._waiting else None))


def _resolve(future: Future[Any], call: Callable[[], object]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)
