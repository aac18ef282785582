"""Plain SQL on the path of every move, where building a query in the ORM would cost more than running it."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper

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
    cursor = standing_cursor(sql)
    cursor.execute(sql, parameters)
    return list(cursor.fetchall())


def fetch_one(sql: str, parameters: Sequence[Any] = ()) -> Any:
    # All rows are taken: SQLite keeps its snapshot open until a query has been read to the end.
    rows = fetch_all(sql, parameters)
    return rows[0] if rows else None
