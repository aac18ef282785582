"""A wallet's record of its stakes and of its place in the feed, in two tables of a SQLite database."""

import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Literal, NamedTuple

from blackjack_api.client.sync_adapter import result_of

# noted: the debit may or may not have been made. debited: the service may or may not have accepted the request.
State = Literal["noted", "debited", "accepted", "refunded", "paid_out"]

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS blackjack_stakes (
        key TEXT PRIMARY KEY, user TEXT NOT NULL, table_id TEXT NOT NULL, cents INTEGER NOT NULL,
        bet_key TEXT NOT NULL, given_key TEXT NOT NULL, state TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS blackjack_stakes_by_state ON blackjack_stakes (state, user)",
    "CREATE INDEX IF NOT EXISTS blackjack_stakes_by_bet ON blackjack_stakes (bet_key)",
    "CREATE INDEX IF NOT EXISTS blackjack_stakes_by_given_key ON blackjack_stakes (given_key)",
    "CREATE TABLE IF NOT EXISTS blackjack_cursor (id INTEGER PRIMARY KEY, after INTEGER NOT NULL)",
)


class Stake(NamedTuple):
    """One paid request.

    `key` is its idempotency key, and `bet_key` that of its hand's opening bet. Both are random: with the caller's
    `given_key`, the service might answer for some earlier request, and the coins would never come back.
    """

    key: str
    user: str
    table_id: str
    cents: int
    bet_key: str
    given_key: str
    state: State = "noted"


def _forbid_commits(action: int, *_: object) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK


class Journal:
    def __init__(self, db: sqlite3.Connection, lock: Callable[[], AbstractAsyncContextManager[Any]]) -> None:
        self._db, self._lock = db, lock
        for statement in _SCHEMA:
            db.execute(statement)
        db.commit()

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[sqlite3.Cursor]:
        async with self._lock():
            cursor = self._db.cursor()
            cursor.row_factory = None  # whatever the app has chosen for its own queries
            cursor.execute("BEGIN")
            try:
                yield cursor
                cursor.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    cursor.execute("ROLLBACK")

    async def _call_app(self, function: Callable[[], Any]) -> Any:
        """Run the app's debit or credit. A commit in it would part its coins from our record, so it is refused."""
        self._db.set_authorizer(_forbid_commits)
        try:
            return await result_of(function())
        except sqlite3.DatabaseError as error:
            error.add_note("A debit or credit runs in the wallet's transaction, and must not begin or commit one.")
            raise
        finally:
            self._db.set_authorizer(None)

    async def find(self, condition: str, *values: object) -> list[Stake]:
        """Return the stakes that meet an SQL condition, newest first."""
        async with self._transaction() as cursor:
            rows = cursor.execute(f"SELECT * FROM blackjack_stakes WHERE {condition} ORDER BY rowid DESC", values)
            return [Stake(*row) for row in rows]

    async def note(self, stake: Stake) -> None:
        async with self._transaction() as cursor:
            cursor.execute("INSERT INTO blackjack_stakes VALUES (?, ?, ?, ?, ?, ?, ?)", stake)

    async def debit(self, stake: Stake, debit: Callable[[], Any]) -> bool:
        """Debit a noted stake, and return whether that was done. A stake that the user cannot pay is forgotten."""
        async with self._transaction() as cursor:
            if not _set_state(cursor, stake, ("noted",), "debited"):
                return False
            done = await self._call_app(debit)
            if not isinstance(done, bool):  # a forgotten `return` must not pass for a refusal
                raise TypeError(f"A wallet's debit must return True or False, not {done!r}.")
            if not done:
                cursor.execute("DELETE FROM blackjack_stakes WHERE key = ?", [stake.key])
            return done

    async def advance(
        self, stake: Stake, before: tuple[State, ...], after: State, credit: Callable[[], Any] | None = None
    ) -> None:
        """Change a stake's state and run `credit`, in one transaction. Do neither unless its state is in `before`."""
        async with self._transaction() as cursor:
            if _set_state(cursor, stake, before, after) and credit:
                await self._call_app(credit)

    async def cursor(self) -> int | None:
        async with self._transaction() as cursor:
            after: int | None = cursor.execute("SELECT max(after) FROM blackjack_cursor").fetchone()[0]
            return after

    async def store_cursor(self, after: int) -> None:
        async with self._transaction() as cursor:
            cursor.execute("REPLACE INTO blackjack_cursor VALUES (1, ?)", [after])


def _set_state(cursor: sqlite3.Cursor, stake: Stake, before: tuple[State, ...], after: State) -> bool:
    update = f"UPDATE blackjack_stakes SET state = ? WHERE key = ? AND state IN ({', '.join('?' * len(before))})"
    return cursor.execute(update, [after, stake.key, *before]).rowcount == 1
