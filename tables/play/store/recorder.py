"""Writes one change of a table: its state, its events, and the rows, sums and transfers that follow from them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from accounts.ledger.services.transactions import LedgerTransaction, cashier_key, chips_key, house_key
from accounts.models import Transfer
from blackjack_api.core.db.batches import Batch, Delete, Insert, Row, Update
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.history_compression import pack
from blackjack_api.values.events import Leaving, Queued, TableChanged
from blackjack_api.values.times import to_datetime
from tables.engine.flow import wake_at
from tables.engine.records import Entry, RoundRecord, round_entries
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.models import Bet, Event, Hand, Member, Round, Seat, Table
from tables.play.store.entrants import entrant_rows, write_entrants
from tables.play.store.states import MAX_EVENTS_IN_ROW, LoggedEvent, new_events, read_events
from tables.play.store.stays import Stays
from tables.play.store.tallies import Tallies


def payment_reference(table_id: str, round_number: int, seat: int, kind: str, index: int) -> str:
    return f"{table_id}/{round_number}/{seat}/{kind}/{index}"


def post_transfers(game: GameStep[Any], ledger: LedgerTransaction) -> None:
    table_id = game.state.id
    for payment in game.payments:
        reference = payment_reference(table_id, payment.round, payment.seat, payment.kind, payment.index)
        kind, suffix = (Transfer.Kind.VOID.value, "/void") if payment.reversal else (payment.kind, "")
        dealer = house_key(table_id) if payment.dealer is None else chips_key(table_id, payment.dealer)
        ledger.move(kind, dealer, chips_key(table_id, payment.player), payment.amount, reference + suffix)
    for transfer in game.bankroll_transfers:
        chips = chips_key(table_id, transfer.player)
        if game.state.policies.chips.paid_by_app:
            kind = Transfer.Kind.PAY_IN if transfer.amount > 0 else Transfer.Kind.PAYOUT
            ledger.move(kind, cashier_key(table_id), chips, transfer.amount)
        else:
            ledger.change_bankroll(transfer.kind, transfer.player, chips, -transfer.amount)


def moves_bankroll(game: GameStep[Any]) -> bool:
    """Return whether a change moves a bankroll, now or later: queueing leads to a buy-in, leaving to a cash-out."""
    is_deferred = any(type(event) in (Queued, Leaving) for event, _ in game.events)
    return bool(game.bankroll_transfers) or (is_deferred and game.state.policies.chips.in_ledger)


HIDDEN_CARD = "??"
_TABLES = Update(
    Table,
    "id state variant name status version deleted drop_in group wake_at changed_at events_since",
    key="id",
    merge={"events_since": "coalesce({old}, {new})"},
)
# Schedules the copies and occupied tables that inherit from a changed one. Others, and locked ones, catch up when used.
_WAKE_CHILDREN = (
    "UPDATE tables_table SET wake_at = %s WHERE id IN (SELECT id FROM tables_table WHERE original = %s"
    " AND status <> 'closed' AND (listed OR EXISTS (SELECT 1 FROM tables_seat WHERE table_id = tables_table.id))"
    f" {'FOR NO KEY UPDATE SKIP LOCKED' if ON_POSTGRES else ''})"
)
_DROP_MEMBERS = Delete(Member, "table_id player_id")
_MEMBERS = Insert(Member, "table_id player_id")
_FREE_SEATS = Delete(Seat, "table_id number")
_EVENTS = Insert(Event, "table_id number at data secrets offers earlier earlier_count")
_SEATS = Insert(Seat, "table_id number player_id name stake bet", key="table_id number")
_BETS = Insert(Bet, "table_id round seat player_id kind amount at")
_ROUNDS = Insert(
    Round, "table_id number variant rules dealt_at settled_at void dealer_cards log stage", key="table_id number"
)
_HANDS = Insert(
    Hand,
    "table_id round seat kind index player_id name practice dealt_at cards bet status outcome net"
    " box free side_bet line",
    key="table_id round seat kind index",
)


def seat_rows(state: State[Any]) -> dict[int, Row]:
    if state.policies.seating.assigned and state.status == "closed":  # its seats only keep the last hand on show
        return {}
    return {
        seat.number: {
            "table_id": state.id,
            "number": seat.number,
            "player_id": seat.player,
            "name": seat.name,
            "stake": seat.stake,
            "bet": seat.bet,
        }
        for seat in state.everyone
        if not state.policies.seating.permanent or state.in_round or seat.bet or seat.stake  # no row if idle
    }


def members_of(state: State[Any]) -> set[int]:
    return set(state.membership.members) if state.membership else set()


def hand_row(state: State[Any], entry: Entry) -> Row:
    row = msgspec.structs.asdict(entry)
    row["player_id"] = row.pop("player")
    row["table_id"], row["practice"] = state.id, not state.policies.chips.in_ledger
    row["dealt_at"] = to_datetime(entry.dealt_at)
    row["cards"] = " ".join(card or HIDDEN_CARD for card in entry.cards)
    return row


def _event_rows(state: State[Any], logged: list[LoggedEvent]) -> list[Row]:
    """Return a row for each event, or at a player's own table one for all, since every hand has events of its own."""
    shared: Row = {"table_id": state.id, "earlier": None, "earlier_count": None}
    shares_row = state.policies.access.owner_only and 1 < len(logged) <= MAX_EVENTS_IN_ROW
    if shares_row and isinstance(earlier := pack(logged[:-1]), str):
        shared |= {"earlier": earlier, "earlier_count": len(logged) - 1}
        logged = logged[-1:]
    return [shared | msgspec.structs.asdict(event) for event in logged]


@lru_cache(maxsize=256)
def _packed_rules(text: bytes) -> Any:
    return pack(msgspec.Raw(text))


def _changes_settings(event: object) -> bool:
    """Maintenance does not count: each table reads it for itself, so those that inherit need not be woken."""
    return type(event) is TableChanged and event.maintenance is msgspec.UNSET


def _running_entries(state: State[Any]) -> list[Entry]:
    return round_entries(state) if state.in_round else []


class Recorder:
    """Writes the rows that a change has altered. Create it before the change, so that it can compare."""

    def __init__(self, game: GameStep[Any], require_not_deleted: Callable[[int], None]) -> None:
        self._game = game
        self._version = game.state.version
        self._round, self._variant = game.state.round, game.variant.name
        self._seats, self._members = seat_rows(game.state), members_of(game.state)
        self._entries, self._entrants = _running_entries(game.state), entrant_rows(game.state)
        self._stays = Stays(game, require_not_deleted)
        self._tallies = Tallies(game) if game.state.policies.chips.in_ledger else None
        game.state.sums_from = game.state.sums_from or game.state.round + 1

    def write(self, batch: Batch) -> list[int]:
        """Add the change's rows to the batch. If it had events, return the players who can now bet or move."""
        game, state = self._game, self._game.state
        now, due = to_datetime(game.now), wake_at(state)
        copies = {"name": state.name, "status": state.status, "version": state.version, "deleted": state.deleted}
        copies |= {"drop_in": state.policies.seating.by_bet, "group": state.group}
        stored = msgspec.structs.replace(state, bankrolls={}, maintenance=False)
        times = {"wake_at": None if due is None else to_datetime(due), "changed_at": now, "events_since": game.now}
        batch.add(_TABLES, [{"id": state.id, "state": stored, "variant": game.variant.name, **copies, **times}])
        may_be_parent = state.policies.chips.in_ledger and not state.policies.rules.inherited
        if may_be_parent and any(_changes_settings(event) for event, _ in game.events):
            batch.execute(_WAKE_CHILDREN, [now, state.id])

        logged = new_events(game)
        batch.add(_EVENTS, _event_rows(state, logged))
        batch.add(_ROUNDS, [self._round_row(record, logged) for record in game.rounds.values()])
        bets = [msgspec.structs.asdict(wager) | {"player_id": wager.player} for wager in game.stakings]
        batch.add(_BETS, [bet | {"table_id": state.id, "at": now} for bet in bets])
        self._write_seats(batch)
        self._write_members(batch)
        self._stays.write(batch)
        if self._entrants:
            write_entrants(batch, state, self._entrants)

        entries = [entry for record in game.rounds.values() for entry in record.entries] + _running_entries(state)
        changed = [entry for entry in entries if entry not in self._entries]
        batch.add(_HANDS, [hand_row(state, entry) for entry in changed])
        if self._tallies:
            undone = [entry for entry in self._entries if entry.net is not None and entry not in entries]
            self._tallies.write(batch, before=undone, after=[entry for entry in changed if entry.net is not None])
        return list(logged[-1].offers or ()) if logged else []

    def _write_seats(self, batch: Batch) -> None:
        table_id, seats = self._game.state.id, seat_rows(self._game.state)
        batch.add(_SEATS, [row for number, row in seats.items() if row != self._seats.get(number)])
        batch.add(_FREE_SEATS, [{"table_id": table_id, "number": each} for each in self._seats if each not in seats])

    def _write_members(self, batch: Batch) -> None:
        table_id, members = self._game.state.id, members_of(self._game.state)
        batch.add(_MEMBERS, [{"table_id": table_id, "player_id": each} for each in members - self._members])
        batch.add(_DROP_MEMBERS, [{"table_id": table_id, "player_id": each} for each in self._members - members])

    def _round_row(self, record: RoundRecord, logged: list[LoggedEvent]) -> Row:
        state = self._game.state
        table_id, log, is_summed = state.id, None, record.number >= state.sums_from
        if record.last_event is not None:
            events = read_events(table_id, record.first_event - 1, self._version) + logged
            of_round = (event for event in events if record.first_event <= event.number <= record.last_event)
            log = pack([msgspec.structs.replace(event, offers=None) for event in of_round])
        return {
            "table_id": table_id,
            "number": record.number,
            # A solo table may end one round and take up another game in a single change.
            "variant": self._variant if record.number == self._round else self._game.variant.name,
            "rules": _packed_rules(msgspec.json.encode(record.rules)),
            "dealt_at": to_datetime(record.dealt_at),
            "settled_at": None if log is None else to_datetime(self._game.now),
            "void": record.void,
            "dealer_cards": " ".join(record.dealer_cards),
            "log": log,
            "stage": Round.GRADED if not self._tallies else Round.UNGRADED if is_summed else Round.UNCOUNTED,
        }
