"""Defines an audit check: a query that returns a row for each fault. One SQL text serves Postgres and SQLite."""

from collections.abc import Iterator
from contextlib import contextmanager
from string import Formatter
from typing import Any, NamedTuple, get_args

from django.db import connection, transaction

from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.db.timeouts import LIFT_TIMEOUTS
from blackjack_api.values.money import format_money
from tables.engine.state import WagerKind


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Make all queries see one snapshot. A transaction that is already open keeps its own isolation level."""
    if connection.in_atomic_block:
        yield
    elif ON_POSTGRES:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute(LIFT_TIMEOUTS)  # timeouts sized for a move would cut short a scan of the whole ledger
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                connection.connection.rollback()


MAX_SHOWN = 20
PAYMENT_KINDS = repr((*get_args(WagerKind), "tournament", "void"))  # kinds of transfer, as an SQL list
WHICH_HAND = "table {table_id} round {round} seat {seat} {kind} {index}"
# A practice table that is being deleted has lost some of its rows already, so its faults are ignored.
_NOT_CLEARING = "WHERE table_id NOT IN (SELECT id FROM tables_table WHERE clearing AND practice)"


class _FaultFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return "nothing"
        return format_money(int(value)) if format_spec == "money" else str(value)


def report(topic: str, faults: list[str], total: int) -> list[str]:
    """Return the first faults of one check, and a line that counts the rest."""
    more = [f"and {total - MAX_SHOWN} more like these, {total} in all"] if total > MAX_SHOWN else []
    return [f"{topic}: {fault}" for fault in faults[:MAX_SHOWN] + more]


class Check(NamedTuple):
    topic: str
    template: str  # a format string over the query's columns; `{column:money}` shows cents as money
    sql: str

    def faults(self) -> list[str]:
        found = f"({self.sql}) AS faults {_NOT_CLEARING if '{table_id}' in self.template else ''}"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT *, count(*) OVER () FROM {found} ORDER BY 1, 2 LIMIT {MAX_SHOWN}")
            columns = [column[0] for column in cursor.description]
            rows = cursor.fetchall()
        faults = [_FaultFormatter().format(self.template, **dict(zip(columns, row, strict=True))) for row in rows]
        return report(self.topic, faults, rows[0][-1] if rows else 0)


def comparison(topic: str, template: str, *, key: str, sums: str = "cents", found: str, due: str) -> Check:
    """Build a check for the keys at which two queries add up differently.

    Both queries select the columns of `key`, then those of `sums`. The template gets `found_<sum>` and `due_<sum>`.
    Grouping, unlike a join, also finds a key that only one side has.
    """
    keys, names = ", ".join(key.split()), sums.split()
    values, zeros = ", ".join(names), ", ".join("0" for _ in names)
    columns = [f"{side}_{name}" for side in ("found", "due") for name in names]
    sql = f"""
        WITH found ({keys}, {values}) AS ({found}), due ({keys}, {values}) AS ({due}),
        sides ({keys}, {", ".join(columns)}) AS (
            SELECT {keys}, {values}, {zeros} FROM found UNION ALL SELECT {keys}, {zeros}, {values} FROM due
        )
        SELECT {keys}, {", ".join(f"sum({column}) AS {column}" for column in columns)}
        FROM sides GROUP BY {keys}
        HAVING {" OR ".join(f"sum(found_{name}) <> sum(due_{name})" for name in names)}
    """
    return Check(topic, template, sql)
