"""Reading a table from Postgres without its lock. The next write succeeds only if nothing has changed since."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.group_commit import Condition
from blackjack_api.core.db.identity import SEED_EPOCH
from blackjack_api.core.db.sql import POSTGRES_CLOCK
from blackjack_api.core.service_settings import MAINTENANCE
from tables.play.store.states import BANKROLLS, Snapshot, snapshot_of

MAX_READ_AGE_MS = 200  # how long a read stays valid; a new deadline runs from the read, so it loses at most this

# `xmin` names the transaction that wrote a row, so any update changes it.
_READ = (
    f"SELECT variant, state, {BANKROLLS} AS bankrolls, {POSTGRES_CLOCK}, {SEED_EPOCH},"
    f" {MAINTENANCE} AS maintenance, xmin::text FROM tables_table AS found WHERE id = %s AND NOT clearing"
)
_IF_FREE = "FOR NO KEY UPDATE SKIP LOCKED"  # a row that another transaction holds comes out null
_UNCHANGED = f"""
    (SELECT xmin::text FROM tables_table WHERE id = %s {_IF_FREE}) = %s AND {POSTGRES_CLOCK} < %s
    AND (%s = 0 OR NOT EXISTS (
        SELECT 1 FROM json_each_text(%s::json) AS seen WHERE seen.value::bigint IS DISTINCT FROM
            (SELECT balance FROM accounts_account WHERE player_id = seen.key::bigint {_IF_FREE})
    ))
    AND (%s = 0 OR (SELECT deleted_at IS NULL FROM accounts_player WHERE id = %s {_IF_FREE}))
"""


class OptimisticRead(NamedTuple):
    snapshot: Snapshot
    writer: str  # of the table's row

    def still_holds(self, bankrolls: Mapping[int, int], newcomer: int) -> Condition:
        """Return the condition that the table and these bankrolls are unchanged, and any newcomer is not deleted."""
        table_id, expires_at = self.snapshot.state.id, self.snapshot.now + MAX_READ_AGE_MS
        parameters = table_id, self.writer, expires_at, len(bankrolls), json.dumps(bankrolls), newcomer, newcomer
        return Condition(_UNCHANGED, parameters, {table_id, *bankrolls})


def read_optimistically(table_id: str, caller: int | None) -> OptimisticRead | None:
    """Return a table, or None if it must be read under its lock."""
    for *columns, writer in group_commit.read(_READ, [caller or 0, table_id]):
        if not (snapshot := snapshot_of(*columns)).state.seeds_exposed:  # replacing them needs the lock
            return OptimisticRead(snapshot, writer)
    return None
