"""Reading a table's live state."""

from functools import cache
from typing import Any, NamedTuple

import msgspec

from blackjack_api.core.database import ON_POSTGRES, POSTGRES_CLOCK, read_clock
from blackjack_api.core.queries import fetch_one
from blackjack_api.core.refusal import Refusal
from tables.engine.state import State
from tables.engine.variant import Variant
from tables.engine.variants import VARIANTS
from tables.models import Table


def _query(lock: str) -> str:
    row = "SELECT variant, state FROM tables_table WHERE id = %s"
    if not ON_POSTGRES:
        return row  # a write transaction already holds the whole database
    # The outer query runs once the lock is had, so that is when the clock is read. No join: it would be stale.
    return f"SELECT variant, state, {POSTGRES_CLOCK} FROM ({row} {lock}) AS found"


_READ, _LOCK, _LOCK_IF_FREE = _query(""), _query("FOR NO KEY UPDATE"), _query("FOR NO KEY UPDATE SKIP LOCKED")


class Snapshot(NamedTuple):
    """A table, and the database's clock when it was read."""

    variant: Variant[Any]
    state: State[Any]
    now: int


@cache
def _decoder(variant: Variant[Any]) -> msgspec.json.Decoder[State[Any]]:
    return msgspec.json.Decoder(State[variant.rules_type])  # type: ignore[name-defined]


def state_of(table: Table) -> State[Any]:
    state: State[Any] = msgspec.convert(table.state, _decoder(VARIANTS[table.variant]).type)
    return state


def no_such_table(table_id: str) -> Refusal:
    return Refusal("not_found", f"There is no table {table_id}. GET /api/v1/tables lists them.")


def _read(query: str, table_id: str) -> Snapshot | None:
    if (row := fetch_one(query, [table_id])) is None:
        return None
    variant = VARIANTS[row[0]]
    return Snapshot(variant, _decoder(variant).decode(row[1]), row[2] if ON_POSTGRES else read_clock())


def read_table(table_id: str, *, lock: bool = False) -> Snapshot:
    if snapshot := _read(_LOCK if lock else _READ, table_id):
        return snapshot
    raise no_such_table(table_id)


def lock_if_free(table_id: str) -> Snapshot | None:
    return _read(_LOCK_IF_FREE, table_id)
