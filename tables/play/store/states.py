"""Reading a table: its live state, and its events."""

from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import msgspec

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.identity import SEED_EPOCH
from blackjack_api.core.db.sql import ON_POSTGRES, POSTGRES_CLOCK, as_stored, fetch_all, fetch_one, read_clock
from blackjack_api.core.history_compression import unpack
from blackjack_api.core.service_settings import MAINTENANCE, ONGOING
from blackjack_api.values.errors import ServiceError
from tables.engine.commands import offer_to
from tables.engine.maintenance import excuse_idling
from tables.engine.state import State
from tables.engine.variant import GameStep, Variant
from tables.engine.variants import VARIANTS
from tables.models import Table

_READ, _LOCK, _LOCK_IF_FREE = "", "FOR NO KEY UPDATE", "FOR NO KEY UPDATE SKIP LOCKED"

# The bankrolls that bets at the table `found` come straight from, as JSON. Its parameter is the caller's id.
_PAYERS = "SELECT player_id FROM tables_seat WHERE table_id = found.id UNION ALL SELECT coalesce(owner_id, %s)"
_BALANCES = (
    f"json_object_agg(player_id, balance)::text FROM accounts_account WHERE player_id = ANY(ARRAY({_PAYERS}))"
    if ON_POSTGRES
    else f"json_group_object(CAST(player_id AS TEXT), balance) FROM accounts_account WHERE player_id IN ({_PAYERS})"
)
BANKROLLS = f"CASE WHEN solo OR drop_in THEN (SELECT {_BALANCES}) END"
_decode_bankrolls = msgspec.json.Decoder(dict[int, int]).decode


@cache
def _query(lock: str) -> str:
    row = "SELECT id, variant, state, owner_id, solo, drop_in FROM tables_table WHERE id = %s AND NOT clearing"
    lock, clock = (lock, POSTGRES_CLOCK) if ON_POSTGRES else ("", "NULL")  # SQLite locks the whole database
    # The outer query runs once the table is locked, so that is when the clock is read.
    return f"SELECT variant, state, {BANKROLLS}, {clock}, {SEED_EPOCH}, {MAINTENANCE} FROM ({row} {lock}) AS found"


class Snapshot(NamedTuple):
    """A table, and the database's clock when it was read."""

    variant: Variant[Any]
    state: State[Any]
    now: int


@cache
def _decoder(variant: Variant[Any]) -> msgspec.json.Decoder[State[Any]]:
    return msgspec.json.Decoder(State[variant.rules_type])  # type: ignore[name-defined]


def state_of(table: Table) -> State[Any]:
    state: State[Any] = msgspec.convert(table.state, _decoder(VARIANTS[table.variant]).type, str_keys=True)
    return state


def _read(lock: str, table_id: str, caller: int | None = None) -> Snapshot | None:
    """Read a table. If its bets come straight from bankrolls, those are read with it, but not locked."""
    row = fetch_one(_query(lock), [caller or 0, table_id])
    return None if row is None else snapshot_of(*row)


def snapshot_of(
    name: str, stored: str, bankrolls: str | None, now: int | None, seed_epoch: str, maintenance: int
) -> Snapshot:
    state = _decoder(variant := VARIANTS[name]).decode(stored)
    if bankrolls and not state.policies.chips.paid_by_app:
        state.bankrolls = _decode_bankrolls(bankrolls)
    if state.seed_epoch != seed_epoch:
        state.seed_epoch, state.seeds_exposed = seed_epoch, True
    now, state.maintenance = now or read_clock(), maintenance == ONGOING
    excuse_idling(state, now if state.maintenance else min(maintenance, now))
    return Snapshot(variant, state, now)


def read_table(table_id: str, *, lock: bool = False, caller: int | None = None) -> Snapshot:
    if snapshot := _read(_LOCK if lock else _READ, table_id, caller):
        return snapshot
    raise ServiceError("table_not_found", table=table_id)


def lock_if_free(table_id: str) -> Snapshot | None:
    return _read(_LOCK_IF_FREE, table_id)


_DUE = "SELECT id FROM tables_table WHERE wake_at <= %s AND NOT clearing ORDER BY wake_at LIMIT %s"


def due_tables(by: datetime, limit: int) -> list[str]:
    """Return the ids of the tables that are due. It is raw SQL, since each worker asks a dozen times a second."""
    return [table_id for (table_id,) in fetch_all(_DUE, [as_stored(by), limit])]


PAGE_SIZE = 500
MAX_EVENTS_IN_ROW = 100  # bounds the search for a row that holds earlier events too
_EVENTS_AFTER = (
    "SELECT number, at, data, secrets, offers, earlier FROM tables_event WHERE table_id = %s"
    " AND number > %s AND number < %s AND number - coalesce(earlier_count, 0) <= %s ORDER BY number"
)


class LoggedEvent(msgspec.Struct, omit_defaults=True):
    """An event with all its secrets. Only `tables.play.presenters.table_view` may turn one into something to show."""

    number: int
    at: int
    data: Any
    secrets: dict[int, dict[str, Any]] | None = None
    offers: dict[int, Any] | None = None


_decode = msgspec.json.decode
_by_player = msgspec.json.Decoder(dict[int, Any]).decode
_decode_log = msgspec.json.Decoder(list[LoggedEvent]).decode


def decode_log(stored: str) -> list[LoggedEvent]:
    """Decode the text of a column that holds a list of events."""
    return _decode_log(unpack(stored))


def new_events(game: GameStep[Any]) -> list[LoggedEvent]:
    state = game.state
    first = state.version - len(game.events) + 1
    logged = [LoggedEvent(number, game.now, *happened) for number, happened in enumerate(game.events, first)]
    if logged:
        players = {seat.player for seat in state.seats if not state.in_round}
        players |= {state.seat(number).player for number in state.awaited}
        offers = {player: offer_to(game.variant, state, player) for player in players}
        logged[-1].offers = {player: offer for player, offer in offers.items() if offer.actions}
    return logged


def read_events(table_id: str, after: int, through: int) -> list[LoggedEvent]:
    if after >= through:
        return []
    events: list[LoggedEvent] = []
    rows = group_commit.read(_EVENTS_AFTER, [table_id, after, through + MAX_EVENTS_IN_ROW, through])
    for number, at, data, secrets, offers, earlier in rows:
        if earlier:
            events += decode_log(earlier)
        by_player = secrets and _by_player(secrets), offers and _by_player(offers)
        events.append(LoggedEvent(number, at, _decode(data), *by_player))
    return [event for event in events if after < event.number <= through]


def read_page(table_id: str, after: int, version: int) -> list[LoggedEvent] | None:
    """Return the next page of events after a cursor, or None if some have been pruned."""
    through = min(version, after + PAGE_SIZE)
    events = read_events(table_id, after, through)
    return events if len(events) >= through - after else None
