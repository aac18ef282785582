"""A check is a query whose every row is a fault. Its SQL is the same on Postgres and SQLite."""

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
    """Inside a transaction, that one decides what is seen: its isolation can no longer be changed."""
    if connection.in_atomic_block:
        yield
    elif ON_POSTGRES:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute(LIFT_TIMEOUTS)  # those that suit a move would cut short a pass over the whole ledger
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                connection.connection.rollback()


MAX_SHOWN = 20
PAYMENT_KINDS = repr((*get_args(WagerKind), "void"))  # of transfers, as a list in SQL
WHICH_HAND = "table {table_id} round {round} seat {seat} {kind} {index}"
# Such a table has lost some of its rows already.
_NOT_CLEARING = "WHERE table_id NOT IN (SELECT id FROM tables_table WHERE clearing AND practice)"


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return "nothing"
        return format_money(int(value)) if format_spec == "money" else str(value)


def report(topic: str, faults: list[str], total: int) -> list[str]:
    """The first faults of one check, and how many more it found."""
    more = [f"and {total - MAX_SHOWN} more like these, {total} in all"] if total > MAX_SHOWN else []
    return [f"{topic}: {fault}" for fault in faults[:MAX_SHOWN] + more]


class Check(NamedTuple):
    topic: str
    wording: str  # names the query's columns; `{column:money}` is in cents
    sql: str

    def faults(self) -> list[str]:
        found = f"({self.sql}) AS faults {_NOT_CLEARING if '{table_id}' in self.wording else ''}"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT *, count(*) OVER () FROM {found} ORDER BY 1, 2 LIMIT {MAX_SHOWN}")
            columns = [column[0] for column in cursor.description]
            rows = cursor.fetchall()
        faults = [_Wording().format(self.wording, **dict(zip(columns, row, strict=True))) for row in rows]
        return report(self.topic, faults, rows[0][-1] if rows else 0)


def differences(key: str, sums: str, *, found: str, due: str) -> str:
    """SQL for the keys at which two queries add up differently, with `found_<sum>` and `due_<sum>` for each sum.

    Both give the columns of `key`, then of `sums`. Grouping, unlike a join, also finds what only one side has.
    """
    keys, names = ", ".join(key.split()), sums.split()
    values, zeros = ", ".join(names), ", ".join("0" for _ in names)
    columns = [f"{side}_{name}" for side in ("found", "due") for name in names]
    return f"""
        WITH found ({keys}, {values}) AS ({found}), due ({keys}, {values}) AS ({due}),
        sides ({keys}, {", ".join(columns)}) AS (
            SELECT {keys}, {values}, {zeros} FROM found UNION ALL SELECT {keys}, {zeros}, {values} FROM due
        )
        SELECT {keys}, {", ".join(f"sum({column}) AS {column}" for column in columns)}
        FROM sides GROUP BY {keys}
        HAVING {" OR ".join(f"sum(found_{name}) <> sum(due_{name})" for name in names)}
    """
