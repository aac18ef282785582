"""Transactions and time, the same on Postgres and SQLite."""

import select
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.utils import CursorWrapper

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


_per_thread = threading.local()


def standing_cursor(sql: str) -> CursorWrapper:
    """This thread's cursor for one statement. Making a cursor costs nearly as much as a query.

    psycopg keeps a cursor's adapters for as long as it is given the very same string, so pass a constant.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if getattr(_per_thread, "made_for", None) != (database.connection, database.queries_logged):
        database.ensure_connection()
        _per_thread.cursor_for = lru_cache(64)(lambda sql: database.cursor())
        _per_thread.made_for = database.connection, database.queries_logged
    cursor: CursorWrapper = _per_thread.cursor_for(sql)
    return cursor


def fetch_all(sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """For the few queries on the path of every move, where building them in the ORM would cost more than they do."""
    cursor = standing_cursor(sql)
    cursor.execute(sql, parameters)
    return list(cursor.fetchall())


def fetch_one(sql: str, parameters: Sequence[Any] = ()) -> Any:
    # All rows are taken: SQLite keeps its snapshot open until a query has been read to the end.
    rows = fetch_all(sql, parameters)
    return rows[0] if rows else None


def drop_broken_connection() -> None:
    """For a thread that keeps its connection between requests. An idle one has something to read only if it was cut."""
    database = connections[DEFAULT_DB_ALIAS]
    if not ON_POSTGRES or database.connection is None:
        return
    if not database.connection.closed:
        poll = select.poll()
        poll.register(database.connection.fileno(), select.POLLIN)
        if not poll.poll(0):
            return
        database.connection.close()  # or the pool would hand it out again
    database.close()


def read_clock() -> int:
    """The one clock that decides, in milliseconds. With SQLite, the database is on this machine."""
    return fetch_one(f"SELECT {POSTGRES_CLOCK}")[0] if ON_POSTGRES else time.time_ns() // 1_000_000
