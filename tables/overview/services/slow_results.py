"""Keeps a result that was slow to compute, so that pages which update themselves cannot crowd out play."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")

SLOW_SECONDS = 0.25
KEPT_FOR_TIMES = 50  # as long as it took, so that computing it takes at most 2% of a thread

_kept: dict[Hashable, tuple[float, Any]] = {}


def kept_if_slow(compute: Callable[..., Result], *arguments: Hashable) -> Result:
    started = time.monotonic()
    for key, (expires_at, _) in list(_kept.items()):
        if expires_at < started:
            _kept.pop(key, None)
    if kept := _kept.get((compute, arguments)):
        result: Result = kept[1]
        return result
    result = compute(*arguments)
    if (took := time.monotonic() - started) > SLOW_SECONDS:
        _kept[compute, arguments] = started + took * KEPT_FOR_TIMES, result
    return result
