"""Helpers for plain SQL and the database's clock, the same on Postgres and SQLite.

A move uses plain SQL, because building a query in the ORM would cost more than running it.
"""

import select
import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections

ON_POSTGRES: bool = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")

# Not now(): Postgres freezes that when the transaction starts, which may be long before a lock is had.
POSTGRES_CLOCK = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"
_READ_CLOCK = f"SELECT {POSTGRES_CLOCK}"


def first_line(error: BaseException) -> str:
    """Return a database error's message without the hints and the SQL that follow it."""
    return str(error).strip().partition("\n")[0]


def own_connection_parameters() -> dict[str, Any]:
    """Return the parameters for a psycopg connection outside Django's pool."""
    parameters = connection.get_connection_params()
    return {name: value for name, value in parameters.items() if name != "cursor_factory"}


def drop_broken_connection() -> None:
    """Close this thread's connection if it is broken or retired. An idle one is readable only if it was cut."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        return
    if not ON_POSTGRES:
        if database.errors_occurred:  # one that found the file read-only would stay so
            database.close()
        return
    if not database.connection.closed:
        poll = select.poll()
        poll.register(database.connection.fileno(), select.POLLIN)
        if not (poll.poll(0) or database.connection.is_retired):
            return
        database.connection.close()  # otherwise the pool would hand it out again
    database.close()


def read_clock() -> int:
    """Return the database's time in milliseconds, which all nodes go by. With SQLite that is this machine's."""
    return fetch_one(_READ_CLOCK)[0] if ON_POSTGRES else time.time_ns() // 1_000_000


def in_milliseconds(column: str) -> str:
    """Return SQL for a datetime column as milliseconds since the epoch."""
    exact = f"date_part('epoch', {column}) * 1000" if ON_POSTGRES else f"(julianday({column}) - 2440587.5) * 86400000"
    return f"CAST(round({exact}) AS bigint)"


def fetch_all(sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def fetch_one(sql: str, parameters: Sequence[Any] = ()) -> Any:
    # All rows are taken: SQLite keeps its snapshot open until a query has been read to the end.
    rows = fetch_all(sql, parameters)
    return rows[0] if rows else None


def as_stored(moment: datetime) -> object:
    """Convert a datetime for use as a parameter of plain SQL."""
    return connection.ops.adapt_datetimefield_value(moment)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
