"""A check is a query whose every row is a fault. Its SQL is the same on Postgres and SQLite."""

from string import Formatter
from typing import Any, NamedTuple

from django.db import connection

from blackjack_api.core.money import format_money

MOST_SHOWN = 20
WHICH_HAND = "table {table_id} round {round} seat {seat} {kind} {index}"


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return "nothing"
        return format_money(int(value)) if format_spec == "money" else str(value)


def report(topic: str, faults: list[str], total: int) -> list[str]:
    """The first faults of one check, and how many more it found."""
    more = [f"and {total - MOST_SHOWN} more like these, {total} in all"] if total > MOST_SHOWN else []
    return [f"{topic}: {fault}" for fault in faults[:MOST_SHOWN] + more]


class Check(NamedTuple):
    topic: str
    wording: str  # names the query's columns; `{column:money}` is in cents
    sql: str

    def faults(self) -> list[str]:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT *, count(*) OVER () FROM ({self.sql}) AS faults ORDER BY 1, 2 LIMIT {MOST_SHOWN}")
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
