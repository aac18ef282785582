"""Lets this process's background loops leave the database alone while nothing happens.

The heartbeat, or `uptime.watch_database` in a process without one, notices what other processes write. Each loop still
polls now and then, for work that falls due with time. All times here are on the monotonic clock.
"""

import math
import time

IN_USE_SECONDS = 5  # after a request that may write, or a change of a table

_used_at = time.monotonic()
_changing_until = -math.inf


def note_use() -> None:
    """Note that this process is changing something. A worker then writes heartbeats, which other processes see."""
    global _used_at
    _used_at = time.monotonic()


def last_use() -> float:
    return _used_at


def is_in_use() -> bool:
    return time.monotonic() < _used_at + IN_USE_SECONDS


def note_change(seconds: float = 0) -> None:
    """Have every loop poll once more, and go on at its usual pace for `seconds`."""
    global _changing_until
    _changing_until = max(_changing_until, time.monotonic() + seconds)


def should_poll(polled_at: float, quiet_seconds: float) -> bool:
    """Return whether anything may have changed since a poll that began at `polled_at`, or that was long enough ago."""
    return polled_at <= max(_used_at + IN_USE_SECONDS, _changing_until, time.monotonic() - quiet_seconds)
