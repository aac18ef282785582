"""The writes of one transaction, gathered so that Postgres gets them all in a single statement.

The writes of a batch do not see one another, and no two of them may touch the same row.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from django.db import connection, models

from blackjack_api.core.database import ON_POSTGRES
from blackjack_api.core.queries import standing_cursor

Row = dict[str, Any]


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Insert:
    """Rows for one model, given by column. Where `key` is taken, columns are replaced, or added to if in `add`."""

    def __init__(self, model: type[models.Model], columns: str, *, key: str = "", add: str = "") -> None:
        self.model = model
        self.columns, self.key, self.add = columns.split(), key.split(), add.split()

    @cached_property
    def sql(self) -> str:
        table = f'"{self.model._meta.db_table}"'
        columns = ", ".join(f'"{column}"' for column in self.columns)
        if ON_POSTGRES:
            # One JSON parameter keeps the statement the same, and so prepared, however many rows there are.
            source = f"SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s::json)"
        else:
            source = f"VALUES ({', '.join(['%s'] * len(self.columns))})"
        sql = f"INSERT INTO {table} ({columns}) {source}"
        if not self.key:
            return sql
        updates = [
            f'"{column}" = excluded."{column}"' + (f' + {table}."{column}"' if column in self.add else "")
            for column in self.columns
            if column not in self.key
        ]
        key = ", ".join(f'"{column}"' for column in self.key)
        return f"{sql} ON CONFLICT ({key}) DO UPDATE SET {', '.join(updates)}"

    def sqlite_values(self, row: Row) -> list[Any]:
        return [self._sqlite_value(column, row[column]) for column in self.columns]

    @cached_property
    def _fields(self) -> dict[str | None, "models.Field[Any, Any]"]:
        return {field.column: field for field in self.model._meta.concrete_fields}

    def _sqlite_value(self, column: str, value: Any) -> Any:
        field = self._fields[column]
        if value is not None and isinstance(field, models.JSONField):
            return to_json(value)
        return field.get_db_prep_value(value, connection) if isinstance(field, models.DateField) else value


@lru_cache(maxsize=256)
def _as_one_statement(statements: tuple[str, ...]) -> str:
    *others, last = statements
    steps = ", ".join(f"step{number} AS ({sql})" for number, sql in enumerate(others))
    return f"WITH {steps} {last}" if others else last


class Batch:
    def __init__(self) -> None:
        self._writes: list[tuple[str, list[Sequence[Any]]]] = []

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        if not ON_POSTGRES:
            adapt = connection.ops.adapt_datetimefield_value
            parameters = [adapt(value) if isinstance(value, datetime) else value for value in parameters]
        self._writes.append((sql, [parameters]))

    def insert(self, insert: Insert, rows: Sequence[Row]) -> None:
        if rows and ON_POSTGRES:
            self.execute(insert.sql, [to_json(rows)])
        elif rows:
            self._writes.append((insert.sql, [insert.sqlite_values(row) for row in rows]))

    def flush(self) -> None:
        writes, self._writes = self._writes, []
        if not writes:
            return
        if ON_POSTGRES:
            parameters = [value for _, (values,) in writes for value in values]
            statement = _as_one_statement(tuple(sql for sql, _ in writes))
            standing_cursor(statement).execute(statement, parameters)
        else:
            for sql, rows in writes:
                standing_cursor(sql).executemany(sql, rows)
