"""Limits how many streams, long polls and downloads one caller may hold open at a worker."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from blackjack_api.core.api.throttles import CALLER
from blackjack_api.core.rate_limits import address_of
from blackjack_api.values.errors import ServiceError

PLAYERS_AT_ONE_ADDRESS = 10  # an IP address gets this many players' limits, since a whole office may share it


class ConnectionLimits:
    def __init__(self) -> None:
        self._held: Counter[tuple[str, object]] = Counter()

    @contextmanager
    def hold(self, what: str, environ: dict[str, Any]) -> Iterator[None]:
        """`what` is a key of the OPEN_LIMITS setting. All anonymous callers at an address count as one caller."""
        address, limit = address_of(environ), settings.OPEN_LIMITS.get(what)
        caller = environ.get(CALLER) or f"visitor at {address}"
        for who, scope, multiple in ((caller, "caller", 1), (address, "address", PLAYERS_AT_ONE_ADDRESS)):
            if limit and self._held[what, who] >= multiple * limit:
                raise ServiceError("too_many_connections", who=scope, max=multiple * limit, what=what)
        keys = [(what, caller), (what, address)]
        self._held.update(keys)
        try:
            yield
        finally:
            self._held.subtract(keys)
            for key in keys:
                if not self._held[key]:
                    del self._held[key]
