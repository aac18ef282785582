"""Rate limits per minute. Workers share the counts through Postgres; with SQLite there is only one process."""

import ipaddress
import threading
import time
from collections import Counter
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one
from blackjack_api.core.db.transactions import in_transaction
from blackjack_api.values.errors import ServiceError

WINDOW_SECONDS = 60
# A worker takes this share of a limit from the database at a time, so that most requests cost no query.
_SHARES = 150
_TAKE = (
    "INSERT INTO core_ratecounter (key, minute, used) VALUES (%s, %s, %s)"
    " ON CONFLICT (key, minute) DO UPDATE SET used = core_ratecounter.used + excluded.used RETURNING used"
)
# Every caller needs a new share each minute, and waiting for the disk each time would stall their moves.
# The write-ahead log is written in order, so a count is on the disk by the time that its request's own change is.
_TAKE_WITHOUT_WAITING = f"{_TAKE}, set_config('synchronous_commit', 'off', true)"


def _take_shares(shares: list[tuple[str, int, int]]) -> list[int]:
    """Add each share to its counter, and return the totals. Each commits at once, so its lock is very brief."""
    sql = _TAKE if in_transaction() else _TAKE_WITHOUT_WAITING  # the setting would hold for a whole transaction
    return [fetch_one(sql, share)[0] for share in shares]


class _Minute:
    def __init__(self, number: int) -> None:
        self.number = number
        self._lock = threading.Lock()
        self._reserved: Counter[str] = Counter()
        self._taken: Counter[str] = Counter()  # by all workers, as far as this one knows

    def spend(self, key: str, limit: int) -> bool:
        with self._lock:
            if self._reserved[key]:
                self._reserved[key] -= 1
                return True
            if self._taken[key] >= limit:
                return False
            if not ON_POSTGRES:
                self._taken[key] += 1
                return True
        share = max(1, limit // _SHARES)
        taken = group_commit.shared(_take_shares, (key, self.number, share))
        granted: int = min(share, limit - (taken - share))
        with self._lock:
            self._taken[key] = max(self._taken[key], taken)
            self._reserved[key] += max(0, granted - 1)
        return granted > 0


_current = _Minute(0)


def current_minute() -> int:
    return int(time.time()) // WINDOW_SECONDS


def spend(what: str, who: object) -> None:
    """Count one of `what`, a key of the RATE_LIMITS setting, against `who`. Call it outside any transaction."""
    if limit := settings.RATE_LIMITS.get(what):
        _spend(what, who, limit)


def spend_for_app(app_id: int, limit: int) -> None:
    if settings.RATE_LIMITS:
        _spend("requests of this app", app_id, limit)


def _spend(what: str, who: object, limit: int) -> None:
    global _current
    if _current.number != (number := current_minute()):
        _current = _Minute(number)
    if not _current.spend(f"{what}/{who}", limit):
        seconds = WINDOW_SECONDS - int(time.time()) % WINDOW_SECONDS
        raise ServiceError("rate_limit", max=limit, what=what, seconds=seconds, retry_after=seconds)


def client_address(request: HttpRequest) -> str:
    return address_of(request.META)


def address_of(environ: dict[str, Any]) -> str:
    """Return the address to rate-limit. The server takes it from X-Forwarded-For only behind a trusted proxy."""
    try:
        address = ipaddress.ip_address(environ.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One IPv6 customer has a whole /64.
    return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
