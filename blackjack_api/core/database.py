"""Transactions and time, the same on Postgres and SQLite."""

import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction

from blackjack_api.core.queries import fetch_one
from blackjack_api.core.refusal import Refusal

ON_POSTGRES: bool = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")

# Not now(): Postgres freezes that when the transaction starts, which may be long before a lock is had.
POSTGRES_CLOCK = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"
_READ_CLOCK = f"SELECT {POSTGRES_CLOCK}"

# SQLite's writers wait by sleeping and trying again, so one of them can starve. Threads take turns here instead.
_sqlite_writer = threading.Lock()


def busy() -> Refusal:
    return Refusal("busy", "The database is busy or away. Try again, with the same Idempotency-Key if you sent one.")


def first_line(error: BaseException) -> str:
    """A database's error, without the hints and the SQL that follow it."""
    return str(error).strip().partition("\n")[0]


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


def lock_player(player_id: int) -> None:
    """Make one player's requests take turns where they lock no table."""
    get_user_model().objects.select_for_update(no_key=True).values("pk").get(pk=player_id)


def own_connection_parameters() -> dict[str, Any]:
    """For a psycopg connection outside Django's pool."""
    parameters = connection.get_connection_params()
    return {name: value for name, value in parameters.items() if name != "cursor_factory"}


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
    return fetch_one(_READ_CLOCK)[0] if ON_POSTGRES else time.time_ns() // 1_000_000
