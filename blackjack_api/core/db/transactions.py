"""Write transactions and row locks, the same on Postgres and SQLite."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import connection, transaction

from blackjack_api.core.db.group_commit import leave_group
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.values.errors import ServiceError

# SQLite's writers wait by sleeping and trying again, so one of them can starve. Threads take turns here instead.
_sqlite_writer = threading.Lock()


@contextmanager
def write_transaction() -> Iterator[None]:
    leave_group()
    needs_lock = not ON_POSTGRES and not connection.in_atomic_block
    if needs_lock and not _sqlite_writer.acquire(timeout=settings.LOCK_TIMEOUT_SECONDS):
        raise ServiceError("database_busy")
    try:
        with transaction.atomic():
            yield
    finally:
        if needs_lock:
            _sqlite_writer.release()


def in_transaction() -> bool:
    return connection.in_atomic_block


def lock_player(player_id: int) -> None:
    """Lock a player's row, so that their requests and their deletion run one at a time. Raise if they are deleted.

    Lock any table and any bankroll first.
    """
    if not get_user_model().objects.select_for_update(no_key=True).filter(pk=player_id, deleted_at=None).values("pk"):
        raise ServiceError("player_deleted")
