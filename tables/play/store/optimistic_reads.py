"""Reading a table from Postgres without its lock. The next write succeeds only if nothing has changed since."""

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.group_commit import Condition
from blackjack_api.core.db.identity import SEED_EPOCH
from blackjack_api.core.db.sql import POSTGRES_CLOCK
from tables.play.store.states import Snapshot, snapshot_of

MAX_READ_AGE_MS = 200  # how long a read stays valid; a new deadline runs from the read, so it loses at most this

# `xmin` names the transaction that wrote a row, so any update changes it.
_READ = (
    "SELECT variant, state, (SELECT balance FROM accounts_account WHERE player_id = owner_id) AS bankroll,"
    f" {POSTGRES_CLOCK}, {SEED_EPOCH}, xmin::text FROM tables_table WHERE id = %s AND NOT clearing"
)
_IF_FREE = "FOR NO KEY UPDATE SKIP LOCKED"  # a row that another transaction holds comes out null
_UNCHANGED = (
    f"(SELECT xmin::text FROM tables_table WHERE id = %s {_IF_FREE}) = %s AND {POSTGRES_CLOCK} < %s"
    f" AND (%s = 0 OR (SELECT balance FROM accounts_account WHERE player_id = %s {_IF_FREE}) = %s)"
)


def read_optimistically(table_id: str) -> tuple[Snapshot, Condition] | None:
    """Return a table and the condition that it is unchanged, or None if it must be read under its lock."""
    for *columns, writer in group_commit.read(_READ, [table_id]):
        _, state, now = snapshot = snapshot_of(*columns)
        if not state.seeds_exposed:  # replacing them needs the lock
            # Where bets come straight from the owner's bankroll, that must be unchanged too.
            payer = (state.owner or 0) if state.policies.chips.from_bankroll else 0
            parameters = table_id, writer, now + MAX_READ_AGE_MS, payer, payer, state.backing
            return snapshot, Condition(_UNCHANGED, parameters, table_id)
    return None
