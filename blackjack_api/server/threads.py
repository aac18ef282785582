"""The threads that run Django. A few are quicker than many, which mostly pass the interpreter's lock around."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Job = tuple[Future[Any], Callable[[], object]]

STUCK_SECONDS = 0.1


class RequestThreads(Executor):
    """Spare threads step in only while all regular ones are stuck: behind a locked table, say, or hashing passwords."""

    def __init__(self, regular: int, spare: int) -> None:
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._last_taken = time.monotonic()
        for work in [self._work] * regular + [self._stand_by] * spare:
            threading.Thread(target=work, name="request", daemon=True).start()

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, partial(function, *args, **kwargs)))
        return future

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            self._last_taken = time.monotonic()
            _run(*job)

    def _stand_by(self) -> None:
        while True:
            time.sleep(STUCK_SECONDS)
            with suppress(queue.Empty):
                while time.monotonic() - self._last_taken > STUCK_SECONDS:
                    _run(*self._jobs.get_nowait())


def _run(future: Future[Any], call: Callable[[], object]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)
