"""Transactions and time, the same on Postgres and SQLite."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection, transaction

from blackjack_api.core.refusal import Refusal

ON_POSTGRES: bool = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")

# Not now(): Postgres freezes that when the transaction starts, which may be long before a lock is had.
POSTGRES_CLOCK = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"

# SQLite's writers wait by sleeping and trying again, so one of them can starve. Threads take turns here instead.
_sqlite_writer = threading.Lock()


def busy() -> Refusal:
    return Refusal("busy", "The database is busy or away. Try again, with the same Idempotency-Key if you sent one.")


@contextmanager
def write_transaction() -> Iterator[None]:
    takes_turn = not ON_POSTGRES and not connection.in_atomic_block
    if takes_turn and not _sqlite_writer.acquire(timeout=settings.LOCK_TIMEOUT_SECONDS):
        raise busy()
    try:
        with transaction.atomic():
            yield
    finally:
        if takes_turn:
            _sqlite_writer.release()


def fetch_one(sql: str, parameters: Sequence[Any] = ()) -> Any:
    """For the few queries on the path of every move, where building them in the ORM would cost more than they do."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchone()


def read_clock() -> int:
    """The one clock that decides, in milliseconds. With SQLite, the database is on this machine."""
    return fetch_one(f"SELECT {POSTGRES_CLOCK}")[0] if ON_POSTGRES else time.time_ns() // 1_000_000
