"""Reading what has happened at watched tables. On Postgres, several tables share their queries."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from django.db import DatabaseError, InterfaceError

from accounts.models import Player
from blackjack_api.core.db.group_commit import run_group
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_all
from blackjack_api.values.errors import ServiceError
from tables.play.services.allowance import own_bet_limit
from tables.play.store.optimistic_reads import read_optimistically
from tables.play.store.states import PAGE_SIZE, LoggedEvent, Snapshot, read_events, read_table

READ_FAILURES = (DatabaseError, InterfaceError, ServiceError)

logger = logging.getLogger(__name__)


class TableChange(NamedTuple):
    snapshot: Snapshot
    events: list[LoggedEvent]
    bet_limits: dict[int, int | None]  # by player: the most that their own limits let them bet


def read_changes(known: dict[str, int]) -> dict[str, TableChange]:
    """Read each table, and its events after the known version (-1 for none). One that cannot be read is left out."""
    changes: dict[str, TableChange] = {}

    def read(table_id: str) -> None:
        with _logging_faults(f"table {table_id}"):
            changes[table_id] = _read_change(table_id, known[table_id])

    calls = [partial(read, table_id) for table_id in known]
    while calls:
        if ON_POSTGRES and len(calls) > 1:
            run_group(lambda: calls.pop() if calls else None)
        else:
            calls.pop()()
    with _logging_faults("the limits of players"):
        limited = _with_limits([player for change in changes.values() for player in _yet_to_bet(change.snapshot)])
        for snapshot, _, bet_limits in changes.values():
            for player in limited.intersection(_yet_to_bet(snapshot)):
                bet_limits[player] = own_bet_limit(snapshot, Player(pk=player, has_limits=True))
        return changes
    return {}


@contextmanager
def _logging_faults(what: str) -> Iterator[None]:
    """Suppress any error, since the caller tries again, and log it unless it is a failure of the database."""
    try:
        yield
    except READ_FAILURES:
        pass
    except Exception:
        logger.exception("Could not read %s for streams", what)


def _read_change(table_id: str, known: int) -> TableChange:
    shared = read_optimistically(table_id, None) if ON_POSTGRES else None  # a group can share this query
    snapshot = shared.snapshot if shared else read_table(table_id)
    version = snapshot.state.version
    events = read_events(table_id, max(known, version - PAGE_SIZE), version) if known >= 0 else []
    return TableChange(snapshot, events, {})


def _yet_to_bet(snapshot: Snapshot) -> list[int]:
    return [] if snapshot.state.in_round else [seat.player for seat in snapshot.state.seats if not seat.bet]


def _with_limits(players: list[int]) -> set[int]:
    """Return those who have set limits of their own. It is plain SQL, since it follows nearly every bet."""
    if not players:
        return set()
    marks = ", ".join(["%s"] * len(players))
    return {
        each for (each,) in fetch_all(f"SELECT id FROM accounts_player WHERE has_limits AND id IN ({marks})", players)
    }
