"""Reading a table from Postgres without its lock, in the statement that finds the caller.

A move made from such a glimpse is written by one more statement, which holds only if nothing has changed meanwhile.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from blackjack_api.core.db.batches import Condition
from blackjack_api.core.db.identity import SEED_EPOCH
from blackjack_api.core.db.sql import POSTGRES_CLOCK, fetch_together
from blackjack_api.values.ids import ME, SOLO_PREFIX
from tables.play.store.states import Snapshot, snapshot_of

LASTS_MS = 200  # a new deadline runs from when the table was read, so this is the most that it can lose

_COLUMNS = 6
# `xmin` names the transaction that wrote a row, so any update changes it. A row that another holds comes out null.
_IF_FREE = "FOR NO KEY UPDATE SKIP LOCKED"
_UNCHANGED = (
    f"(SELECT xmin::text FROM tables_table WHERE id = %s {_IF_FREE}) = %s AND {POSTGRES_CLOCK} < %s"
    f" AND (%s = 0 OR (SELECT balance FROM accounts_account WHERE player_id = %s {_IF_FREE}) = %s)"  # at a solo table
)


class Glimpse(NamedTuple):
    snapshot: Snapshot
    unchanged: Condition


@cache
def _with_table(caller_query: str, is_own: bool) -> str:
    bankroll = "(SELECT balance FROM accounts_account WHERE player_id = owner_id)" if is_own else "NULL"
    which = f"id = '{SOLO_PREFIX}' || caller.caller_id" if is_own else "id = %s AND NOT solo"
    columns = f"variant, state, {bankroll}, {POSTGRES_CLOCK}, {SEED_EPOCH}, xmin::text"
    table = f"SELECT {columns} FROM tables_table WHERE {which}"
    return f"SELECT * FROM ({caller_query}) AS caller LEFT JOIN LATERAL ({table} AND NOT clearing) AS found ON TRUE"


def fetch_with_glimpse(caller_query: str, parameters: Sequence[Any], table_id: str) -> tuple[Any, Glimpse | None]:
    """The row of a query that names its player `caller_id`, and the table if there is one."""
    is_own = table_id == ME
    if not (rows := fetch_together(_with_table(caller_query, is_own), [*parameters, *([] if is_own else [table_id])])):
        return None, None
    caller, (*table, writer) = rows[0][:-_COLUMNS], rows[0][-_COLUMNS:]
    if writer is None:
        return caller, None
    _, state, now = snapshot = snapshot_of(*table)
    if state.seeds_exposed:  # replacing them needs the lock
        return caller, None
    backer, backing = (state.owner or 0, state.backing) if is_own else (0, 0)
    unchanged = Condition(_UNCHANGED, (state.id, writer, now + LASTS_MS, backer, backer, backing), state.id)
    return caller, Glimpse(snapshot, unchanged)
