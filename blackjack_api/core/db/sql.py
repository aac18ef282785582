"""Transactions, time and plain SQL, the same on Postgres and SQLite.

A move uses plain SQL, because building a query in the ORM would cost more than running it.
"""

import select
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any

import msgspec
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections

from blackjack_api.core.db.group_commit.groups import is_riding, together

ON_POSTGRES: bool = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")

# Not now(): Postgres freezes that when the transaction starts, which may be long before a lock is had.
POSTGRES_CLOCK = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"
_READ_CLOCK = f"SELECT {POSTGRES_CLOCK}"


def first_line(error: BaseException) -> str:
    """A database's error, without the hints and the SQL that follow it."""
    return str(error).strip().partition("\n")[0]


def own_connection_parameters() -> dict[str, Any]:
    """For a psycopg connection outside Django's pool."""
    parameters = connection.get_connection_params()
    return {name: value for name, value in parameters.items() if name != "cursor_factory"}


def drop_broken_connection() -> None:
    """For a thread that keeps its connection between requests. An idle one has something to read only if it was cut."""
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
        if not poll.poll(0):
            return
        database.connection.close()  # or the pool would hand it out again
    database.close()


def read_clock() -> int:
    """The one clock that decides, in milliseconds. With SQLite, the database is on this machine."""
    return fetch_one(_READ_CLOCK)[0] if ON_POSTGRES else time.time_ns() // 1_000_000


def fetch_all(sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def fetch_one(sql: str, parameters: Sequence[Any] = ()) -> Any:
    # All rows are taken: SQLite keeps its snapshot open until a query has been read to the end.
    rows = fetch_all(sql, parameters)
    return rows[0] if rows else None


def as_stored(moment: datetime) -> object:
    """For a parameter of plain SQL."""
    return connection.ops.adapt_datetimefield_value(moment)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


Simple = Sequence[str | int]  # parameters whose types in SQL follow from those in Python


def for_each_asker(sql: str, types: tuple[type, ...]) -> tuple[str, str]:
    """A table `asker` with a numbered row of parameters for each, and `sql` reworded to take its own from there."""
    columns = ", ".join(f'"{number}" {"text" if kind is str else "bigint"}' for number, kind in enumerate(types))
    askers = f"ROWS FROM (json_to_recordset(%s::json) AS ({columns})) WITH ORDINALITY AS asker"
    return askers, sql % tuple(f'asker."{number}"' for number in range(len(types)))


def askers_json(each_ones_parameters: Iterable[Simple]) -> str:
    return to_json([dict(enumerate(parameters)) for parameters in each_ones_parameters])


@cache
def _fetcher(sql: str, types: tuple[type, ...]) -> Callable[[list[Simple]], list[list[Any]]]:
    askers, query = for_each_asker(sql, types)
    # OFFSET keeps the planner from joining whole tables: it looks up each asker's rows as it would a single one's.
    statement = f"SELECT asker.ordinality, found.* FROM {askers}, LATERAL ({query} OFFSET 0) AS found"

    def fetch_for_all(asked: list[Simple]) -> list[list[Any]]:
        found: list[list[Any]] = [[] for _ in asked]
        for row in fetch_all(statement, [askers_json(asked)]):
            found[row[0] - 1].append(row[1:])
        return found

    return fetch_for_all


def fetch_together(sql: str, parameters: Simple) -> list[Any]:
    """Like `fetch_all`, but in a convoy it is one trip for all who ask the same."""
    if not is_riding():
        return fetch_all(sql, parameters)
    return together(_fetcher(sql, tuple(map(type, parameters))), parameters)
