"""Moves that wait at the same time share their trips to the database, and one commit.

Each runs the ordinary code in a greenlet of one thread, and pauses where it asks for shared work. A trip costs far more
than its rows. They also keep in step between the trips, since code that runs many times in a row stays in the
processor's caches.
"""

import time
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")
R = TypeVar("R")

# A convoy must be through well within the time for which a table that was read without its lock may be written.
MAX_GROUP_SIZE = 16
BOARDING_SECONDS = 0.025


class LeftConvoy(BaseException):
    """The move must run again by itself. This is no Exception, so that Django lets it through."""


class _Rider(greenlet):
    is_alone = False


class _Wish(NamedTuple):
    work: Callable[[list[Any]], Sequence[Any]]
    item: Any
    rank: int  # the lowest is served first


_STEP, _TRIP, _LAST_TRIP = range(3)
_GO_ON = _Wish(lambda items: items, None, _STEP)


def is_riding() -> bool:
    return isinstance(getcurrent(), _Rider)


def leave_convoy() -> None:
    """Call this before anything that may have to wait, which would hold up the others."""
    if is_riding():
        raise LeftConvoy


def together(work: Callable[[list[T]], Sequence[R]], item: T, *, comes_last: bool = False) -> R:
    """The result for one item. `work` gets it in one list with those of all the riders that ask for the same work."""
    rider: Any = getcurrent()
    wish = _Wish(work, item, _LAST_TRIP if comes_last else _TRIP)
    result: R = rider.parent.switch(wish) if is_riding() else work([item])[0]
    return result


def keep_in_step() -> None:
    """Let the other riders come this far, before any goes on."""
    rider: Any = getcurrent()
    if is_riding() and not rider.is_alone:
        rider.parent.switch(_GO_ON)


def run_convoy(next_call: Callable[[], Callable[[], T] | None]) -> list[T]:
    """The results of the calls, which must catch their own errors. `next_call` gives None while none is waiting."""
    latest: dict[_Rider, Any] = {}  # each one's wish, and in the end its result
    doors_close = time.monotonic() + BOARDING_SECONDS

    def board() -> None:
        while len(latest) < MAX_GROUP_SIZE and (call := next_call()):
            rider = _Rider(call)
            latest[rider] = rider.switch()
        for rider in latest:
            rider.is_alone = len(latest) == 1

    board()
    while paused := [rider for rider in latest if not rider.dead]:
        work, _, rank = min([latest[rider] for rider in paused], key=attrgetter("rank"))
        served = [rider for rider in paused if latest[rider].work is work]
        try:
            results = work([latest[rider].item for rider in served])
        except Exception as error:
            latest |= {rider: rider.throw(error) for rider in served}
        else:
            latest |= {rider: rider.switch(result) for rider, result in zip(served, results, strict=True)}
        if rank == _LAST_TRIP:  # their answers must not wait for a newcomer's trips
            doors_close = 0
        if time.monotonic() < doors_close and not all(rider.dead for rider in latest):
            board()
    return list(latest.values())
