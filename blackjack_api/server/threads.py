"""The threads that run Django. A few are quicker than many, which mostly pass the interpreter's lock around."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
Job = tuple[asyncio.Future[Any], Callable[[], object]]

STUCK_SECONDS = 0.1


class RequestThreads:
    """Spare threads step in only while all regular ones are stuck: behind a locked table, say, or hashing passwords."""

    def __init__(self, regular: int, spare: int) -> None:
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._last_taken = time.monotonic()
        self._watch = threading.Lock()  # one spare keeps watch, and the others sleep
        for work in [self._work] * regular + [self._stand_by] * spare:
            threading.Thread(target=work, name="request", daemon=True).start()

    def run(self, call: Callable[[], T]) -> asyncio.Future[T]:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((future, call))
        return future

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            self._last_taken = time.monotonic()
            _run(*job)

    def _stand_by(self) -> None:
        while True:
            _run(*self._neglected_job())

    def _neglected_job(self) -> Job:
        with self._watch:
            while True:
                if time.monotonic() - self._last_taken > STUCK_SECONDS:
                    with suppress(queue.Empty):
                        return self._jobs.get_nowait()
                time.sleep(STUCK_SECONDS)


def _run(future: asyncio.Future[Any], call: Callable[[], object]) -> None:
    if future.cancelled():
        return
    result, error = None, None
    try:
        result = call()
    except Exception as raised:
        error = raised
    with suppress(RuntimeError):  # the loop has closed, so nobody waits
        future.get_loop().call_soon_threadsafe(_settle, future, result, error)


def _settle(future: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if future.cancelled():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
