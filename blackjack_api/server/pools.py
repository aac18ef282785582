"""A pool of threads for each kind of request, so that heavy requests cannot take the threads that moves need."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
            return await self._submit(call)
        finally:
            self._unfinished -= 1

    def _submit(self, call: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._executor, self._with_database, call)

    def _with_database(self, call: Callable[[], T]) -> T:
        with suppress(Exception):  # the call will then hit the same error, and report it
            drop_broken_connection()
        with statement_timeout(self._statement_seconds):
            return call()


class GroupCommitPool(WorkerPool):
    """One thread, which runs all the calls that are waiting as one group."""

    def __init__(self, name: str, capacity: int) -> None:
        super().__init__(name, 1, capacity, STATEMENT_SECONDS)
        self._waiting: deque[tuple[asyncio.Future[Any], Callable[[], object]]] = deque()
        self._running: asyncio.Task[None] | None = None

    def _submit(self, call: Callable[[], T]) -> asyncio.Future[T]:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((future, call))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run_groups())
        return future

    async def _run_groups(self) -> None:
        """Hand over a group's results together: waking the event loop for each would interrupt the group."""
        while self._waiting:
            for future, outcome in await super()._submit(self._run_group):
                if not future.cancelled():
                    (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)

    def _run_group(self) -> list[tuple[asyncio.Future[Any], Any]]:
        outcomes: list[tuple[asyncio.Future[Any], Any]] = []

        def run(future: asyncio.Future[Any], call: Callable[[], object]) -> None:
            try:
                outcomes.append((future, call()))
            except Exception as error:
                outcomes.append((future, error))

        run_group(lambda: partial(run, *self._waiting.popleft()) if self._waiting else None)
        return outcomes
