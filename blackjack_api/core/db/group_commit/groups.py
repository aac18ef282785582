"""Runs a group of requests on one thread. Each is a greenlet, which pauses where it needs a shared operation."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from greenlet import getcurrent, greenlet

T = TypeVar("T")
R = TypeVar("R")

# A group must finish well within the time for which an optimistic read of a table stays valid.
MAX_GROUP_SIZE = 24
JOINING_SECONDS = 0.025  # how long after its start a group still takes in new requests

_WRITES_OR_LOCKS = re.compile(r"\b(INSERT|UPDATE|DELETE|LOCK|FOR (KEY )?SHARE)\b", re.IGNORECASE)

logger = logging.getLogger(__name__)


class RetryAlone(BaseException):
    """The request must start again outside any group. It is not an `Exception`, so that Django lets it through."""


class _Request(greenlet):
    has_committed = False  # starting it again would then repeat its change
    operations = 0  # how many it has asked for


class _PendingOperation(NamedTuple):
    run: Callable[[list[Any]], Sequence[Any]]
    item: Any
    is_commit: bool
    number: int  # among its request's operations


def in_group() -> bool:
    """Whether this code runs for a request in a group that has yet to commit."""
    request = getcurrent()
    return isinstance(request, _Request) and not request.has_committed


def leave_group() -> None:
    """Start this request again on a thread of its own, if it is in a group."""
    if in_group():
        raise RetryAlone


def shared(run: Callable[[list[T]], Sequence[R]], item: T, *, is_commit: bool = False) -> R:
    """Return the result for `item`. `run` is called once, with the items of all requests that wait for it."""
    if not in_group():
        return run([item])[0]
    if connection.in_atomic_block:  # the other requests would run inside this one's transaction
        raise RetryAlone
    request: Any = getcurrent()
    request.operations += 1
    result: R = request.parent.switch(_PendingOperation(run, item, is_commit, request.operations))
    request.has_committed = is_commit and bool(result)
    return result


@lru_cache(maxsize=256)  # so that each statement is examined, and logged, only once
def _breaks_rules(sql: str) -> bool:
    if breaks := bool(_WRITES_OR_LOCKS.search(sql)):
        logger.error("A request in a group commit wrote or locked without calling leave_group(): %s", sql)
    return breaks


def _enforce_rules(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    if isinstance(getcurrent(), _Request) and _breaks_rules(sql):
        leave_group()
    return execute(sql, *arguments)


def run_group(next_call: Callable[[], Callable[[], object] | None]) -> None:
    """Run calls as one group. `next_call` gives None while none waits. Each call must catch its own errors.

    A request is never delayed to fill a group. Reads go before the commit. The request that is furthest behind goes
    first, so that it catches up with the others and shares their next statement.
    """
    pending: dict[_Request, Any] = {}
    closes_at = time.monotonic() + JOINING_SECONDS

    def take_in_requests() -> None:
        while len(pending) < MAX_GROUP_SIZE and (call := next_call()):
            request = _Request(call)
            pending[request] = request.switch()

    with connection.execute_wrapper(_enforce_rules):
        take_in_requests()
        while paused := [request for request in pending if not request.dead]:
            newest_first = (pending[request] for request in reversed(paused))
            run, _, is_commit, _ = min(newest_first, key=lambda each: (each.is_commit, each.number))
            served = [request for request in paused if pending[request].run is run]
            try:
                results = run([pending[request].item for request in served])
            except Exception as error:
                pending |= {request: request.throw(error) for request in served}
            else:
                pending |= {request: request.switch(result) for request, result in zip(served, results, strict=True)}
            if not is_commit and time.monotonic() < closes_at:
                take_in_requests()
