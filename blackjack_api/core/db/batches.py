"""Batches of writes to several models. On Postgres a whole batch is one statement."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import Any

from django.db import connection, models

from blackjack_api.core.db.sql import ON_POSTGRES, as_stored, to_json

Row = dict[str, Any]

_order = count()


def _column_list(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


class Write:
    """A statement for any number of one model's rows, which are given by column."""

    def __init__(self, model: type[models.Model], columns: str, *, key: str = "") -> None:
        self.model, self.table = model, f'"{model._meta.db_table}"'
        self.columns, self.key = columns.split(), key.split()
        self.order = next(_order)

    def on_postgres(self, rows: str) -> str:
        """Return the SQL for Postgres. `rows` follows FROM, and names the rows `new`."""
        raise NotImplementedError

    def on_sqlite(self) -> str:
        """Return the SQL for one row on SQLite, with a parameter named after each column."""
        raise NotImplementedError

    def records_in(self, json: str) -> str:
        # JSON keeps the statement the same, and so prepared, however many rows there are. As jsonb it is parsed once.
        return f"jsonb_populate_recordset(NULL::{self.table}, {json}) AS new"

    @cached_property
    def sql(self) -> str:
        return self.on_postgres(self.records_in("%s::jsonb")) if ON_POSTGRES else self.on_sqlite()

    def _has_key(self) -> str:
        # With a plain `=` the planner, which cannot know how few rows there are, would read the whole table.
        value = 'ANY(ARRAY[new."{}"])' if ON_POSTGRES else "%({})s"
        return " AND ".join(f'{self.table}."{column}" = {value.format(column)}' for column in self.key)

    def sqlite_values(self, row: Row) -> Row:
        return {column: self._sqlite_value(column, row[column]) for column in self.columns}

    @cached_property
    def _fields(self) -> dict[str | None, "models.Field[Any, Any]"]:
        return {field.column: field for field in self.model._meta.concrete_fields}

    def _sqlite_value(self, column: str, value: Any) -> Any:
        field = self._fields[column]
        if value is not None and isinstance(field, models.JSONField):
            return to_json(value)
        return field.get_db_prep_value(value, connection) if isinstance(field, models.DateField) else value


class Insert(Write):
    """Inserts rows. If one with the same `key` exists, its columns are replaced, or added to if they are in `add`."""

    def __init__(self, model: type[models.Model], columns: str, *, key: str = "", add: str = "") -> None:
        super().__init__(model, columns, key=key)
        self.add = add.split()

    def on_postgres(self, rows: str) -> str:
        columns = ", ".join(f'new."{column}"' for column in self.columns)
        return self._from(f"SELECT {columns} FROM {rows}")

    def on_sqlite(self) -> str:
        return self._from(f"VALUES ({', '.join(f'%({column})s' for column in self.columns)})")

    def _from(self, source: str) -> str:
        sql = f"INSERT INTO {self.table} ({_column_list(self.columns)}) {source}"
        if not self.key:
            return sql
        updates = [
            f'"{column}" = excluded."{column}"' + (f' + {self.table}."{column}"' if column in self.add else "")
            for column in self.columns
            if column not in self.key
        ]
        return f"{sql} ON CONFLICT ({_column_list(self.key)}) DO UPDATE SET {', '.join(updates)}"


class Update(Write):
    """Updates rows by `key`. A column is replaced, unless `merge` gives an expression of `{old}` and `{new}`.

    The expression may also name the new value of another column, as `{row[column]}`.
    `where` is a further condition on the rows that have the key.
    """

    def __init__(
        self, model: type[models.Model], columns: str, *, key: str, merge: dict[str, str] | None = None, where: str = ""
    ) -> None:
        super().__init__(model, columns, key=key)
        self._merge, self._where = merge or {}, where and f" AND {where}"

    def on_postgres(self, rows: str) -> str:
        return f"""{self._set('new."{}"')} FROM {rows} WHERE {self._has_key()}{self._where}"""

    def on_sqlite(self) -> str:
        return f"{self._set('%({})s')} WHERE {self._has_key()}{self._where}"

    def _set(self, new: str) -> str:
        row = {column: new.format(column) for column in self.columns}
        changes = [
            f'"{column}" = '
            + self._merge.get(column, "{new}").format(old=f'{self.table}."{column}"', new=row[column], row=row)
            for column in self.columns
            if column not in self.key
        ]
        return f"UPDATE {self.table} SET {', '.join(changes)}"


class Delete(Write):
    def __init__(self, model: type[models.Model], key: str) -> None:
        super().__init__(model, key, key=key)

    def on_postgres(self, rows: str) -> str:
        return f"DELETE FROM {self.table} USING {rows} WHERE {self._has_key()}"

    def on_sqlite(self) -> str:
        return f"DELETE FROM {self.table} WHERE {self._has_key()}"


def _as_one_statement(statements: list[str]) -> str:
    *others, last = statements
    steps = ", ".join(f"step{number} AS ({sql})" for number, sql in enumerate(others))
    return f"WITH {steps} {last}" if others else last


class Batch:
    """Collects writes, and sends them all at `flush`."""

    def __init__(self) -> None:
        self._rows: dict[Write, list[Row]] = {}
        self._statements: list[tuple[str, Sequence[Any]]] = []

    def add(self, write: Write, rows: Sequence[Row]) -> None:
        if rows:
            self._rows.setdefault(write, []).extend(rows)

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        """Add a statement of any other form."""
        self._statements.append((sql, [as_stored(each) if isinstance(each, datetime) else each for each in parameters]))

    def flush(self) -> None:
        rows, statements, self._rows, self._statements = self._rows, self._statements, {}, []
        if not ON_POSTGRES:
            with connection.cursor() as cursor:
                for write in rows:
                    cursor.executemany(write.sql, [write.sqlite_values(row) for row in rows[write]])
                for sql, parameters in statements:
                    cursor.execute(sql, parameters)
        elif steps := [(write.sql, [to_json(rows[write])]) for write in rows] + statements:
            statement = _as_one_statement([sql for sql, _ in steps])
            with connection.cursor() as cursor:
                cursor.execute(statement, [value for _, values in steps for value in values])
