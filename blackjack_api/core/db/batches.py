"""Batches of writes. On Postgres a batch is one statement, and so are all the batches of a convoy."""

from collections.abc import Hashable, Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

from django.db import DatabaseError, OperationalError, connection, models

from blackjack_api.core.db.group_commit.groups import together
from blackjack_api.core.db.sql import (
    ON_POSTGRES,
    Simple,
    as_stored,
    askers_json,
    fetch_all,
    for_each_asker,
    to_json,
)

Row = dict[str, Any]

_SHORT_WAIT = "(SELECT set_config('lock_timeout', '100ms', true)) IS NOT NULL"  # for this transaction
_WAITED_TOO_LONG = "55P03"
_order = count()


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


class Write:
    """A statement for any number of one model's rows, which are given by column."""

    def __init__(self, model: type[models.Model], columns: str, *, key: str = "") -> None:
        self.model, self.table = model, f'"{model._meta.db_table}"'
        self.columns, self.key = columns.split(), key.split()
        self.order = next(_order)

    def on_postgres(self, rows: str) -> str:
        """`rows` is what follows FROM, and names them `new`."""
        raise NotImplementedError

    def on_sqlite(self) -> str:
        """For one row, with a parameter named after each column."""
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
    """Where `key` is taken, columns are replaced, or added to if in `add`."""

    def __init__(self, model: type[models.Model], columns: str, *, key: str = "", add: str = "") -> None:
        super().__init__(model, columns, key=key)
        self.add = add.split()

    def on_postgres(self, rows: str) -> str:
        columns = ", ".join(f'new."{column}"' for column in self.columns)
        return self._from(f"SELECT {columns} FROM {rows}")

    def on_sqlite(self) -> str:
        return self._from(f"VALUES ({', '.join(f'%({column})s' for column in self.columns)})")

    def _from(self, source: str) -> str:
        sql = f"INSERT INTO {self.table} ({_listed(self.columns)}) {source}"
        if not self.key:
            return sql
        updates = [
            f'"{column}" = excluded."{column}"' + (f' + {self.table}."{column}"' if column in self.add else "")
            for column in self.columns
            if column not in self.key
        ]
        return f"{sql} ON CONFLICT ({_listed(self.key)}) DO UPDATE SET {', '.join(updates)}"


class Update(Write):
    """A column is replaced, unless `merge` has an expression for it, of `{old}` and `{new}`.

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
        changes = [
            f'"{column}" = '
            + self._merge.get(column, "{new}").format(old=f'{self.table}."{column}"', new=new.format(column))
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


class Condition(NamedTuple):
    """An expression in Postgres's SQL that also locks `subject`, if it holds. All conditions have the same `sql`."""

    sql: str
    parameters: Simple
    subject: Hashable


class ConditionFailed(Exception):
    """Nothing of the batch was written."""


class _Proposal(NamedTuple):
    condition: Condition
    rows: dict[Write, str]  # as JSON


def _as_one_statement(statements: list[str]) -> str:
    *others, last = statements
    steps = ", ".join(f"step{number} AS ({sql})" for number, sql in enumerate(others))
    return f"WITH {steps} {last}" if others else last


@lru_cache(maxsize=256)
def _as_guarded_statement(writes: tuple[Write, ...], condition: str, types: tuple[type, ...]) -> str:
    """Each write's parameter has a list of rows for every asker. It returns the askers whose rows were written."""
    askers, holds = for_each_asker(condition, types)
    allowed = f"allowed AS MATERIALIZED (SELECT ordinality FROM {askers} WHERE {_SHORT_WAIT} AND {holds})"
    parts = "allowed JOIN jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS part USING (ordinality)"
    steps = (write.on_postgres(f"{parts}, {write.records_in('part.value')}") for write in writes)
    return f"WITH {allowed}{''.join(f', step{number} AS ({sql})' for number, sql in enumerate(steps))} TABLE allowed"


def _write_those_that_hold(proposals: list[_Proposal]) -> list[bool]:
    # The parts of one statement cannot see each other, so of two with one subject only one is put forward.
    chosen = list({proposal.condition.subject: proposal for proposal in reversed(proposals)}.values())
    writes = sorted({write for each in chosen for write in each.rows}, key=lambda write: write.order)
    sql, parameters, _ = chosen[0].condition
    statement = _as_guarded_statement(tuple(writes), sql, tuple(map(type, parameters)))
    rows = [f"[{','.join([each.rows.get(write, '[]') for each in chosen])}]" for write in writes]
    try:
        allowed = fetch_all(statement, [askers_json(each.condition.parameters for each in chosen), *rows])
    except DatabaseError as error:
        if isinstance(error, OperationalError) and getattr(error.__cause__, "sqlstate", None) != _WAITED_TOO_LONG:
            raise  # it may have been committed
        allowed = []  # the one that is at fault finds out when it tries under the lock
    written = {id(chosen[number - 1]) for (number,) in allowed}
    return [id(proposal) in written for proposal in proposals]


class Batch:
    """Writes that are made at once. With a condition they are made only if that holds, and without waiting for long."""

    def __init__(self, condition: Condition | None = None) -> None:
        self._condition = condition
        self._rows: dict[Write, list[Row]] = {}
        self._statements: list[tuple[str, Sequence[Any]]] = []

    def add(self, write: Write, rows: Sequence[Row]) -> None:
        if rows:
            self._rows.setdefault(write, []).extend(rows)

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        """Any other statement. No condition can guard it."""
        if self._condition:
            raise ConditionFailed
        self._statements.append((sql, [as_stored(each) if isinstance(each, datetime) else each for each in parameters]))

    def flush(self) -> None:
        rows, statements, self._rows, self._statements = self._rows, self._statements, {}, []
        if self._condition:
            proposal = _Proposal(self._condition, {write: to_json(rows[write]) for write in rows})
            if not together(_write_those_that_hold, proposal, comes_last=True):
                raise ConditionFailed
        elif not ON_POSTGRES:
            with connection.cursor() as cursor:
                for write in rows:
                    cursor.executemany(write.sql, [write.sqlite_values(row) for row in rows[write]])
                for sql, parameters in statements:
                    cursor.execute(sql, parameters)
        elif steps := [(write.sql, [to_json(rows[write])]) for write in rows] + statements:
            statement = _as_one_statement([sql for sql, _ in steps])
            with connection.cursor() as cursor:
                cursor.execute(statement, [value for _, values in steps for value in values])
