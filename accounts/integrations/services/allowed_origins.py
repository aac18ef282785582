"""The web origins that enabled apps list, for CORS. Each process reads them about once a second, and only if asked."""

import time
from contextlib import suppress
from typing import Any

from django.db import DatabaseError, InterfaceError

from accounts.models import App

KEPT_SECONDS = 1


class AllowedOrigins:
    def __init__(self) -> None:
        self.last_read: frozenset[str] = frozenset()
        self._fresh_until = 0.0

    def current(self) -> frozenset[str]:
        """Return the origins. While the database is away, those that were read last stay good."""
        if time.monotonic() >= self._fresh_until:
            lists = App.objects.filter(is_active=True).values_list("origins", flat=True)
            with suppress(DatabaseError, InterfaceError):
                self.last_read = frozenset(origin for origins in lists for origin in origins)
            self._fresh_until = time.monotonic() + KEPT_SECONDS
        return self.last_read

    def expire(self, **_: Any) -> None:
        """Read them again at the next request. It is called when this process saves an app."""
        self._fresh_until = 0.0


allowed_origins = AllowedOrigins()
