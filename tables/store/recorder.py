"""Writes one change of a table: its state, its events, and the rows that follow from them."""

from typing import Any

import msgspec

from blackjack_api.core.batch import Batch, Insert, Row, to_json
from blackjack_api.core.times import to_datetime
from tables.engine.deadlines import wake_at
from tables.engine.facts import Entry, RoundRecord, round_entries
from tables.engine.game import Game
from tables.engine.state import State
from tables.models import Bet, Event, Hand, Round, Seat
from tables.store import tallies
from tables.store.event_log import LoggedEvent, new_events, read_events

HIDDEN_CARD = "??"

_UPDATE_TABLE = (
    "UPDATE tables_table SET state = %s, name = %s, status = %s, version = %s, wake_at = %s, changed_at = %s"
    " WHERE id = %s"
)
_FREE_SEATS = "DELETE FROM tables_seat WHERE table_id = %s AND number IN ({})"
_EVENTS = Insert(Event, "table_id number at data secrets offers")
_SEATS = Insert(Seat, "table_id number player_id name stake bet", key="table_id number")
_BETS = Insert(Bet, "table_id round seat player_id kind amount at")
_ROUNDS = Insert(Round, "table_id number rules dealt_at settled_at void dealer_cards log", key="table_id number")
_HANDS = Insert(
    Hand,
    "table_id round seat kind index player_id name practice dealt_at cards bet status outcome net",
    key="table_id round seat kind index",
)


def seat_rows(state: State[Any]) -> dict[int, Row]:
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
    }


def hand_row(state: State[Any], entry: Entry) -> Row:
    row = msgspec.structs.asdict(entry)
    row["player_id"] = row.pop("player")
    cards = " ".join(card or HIDDEN_CARD for card in entry.cards)
    return row | {
        "table_id": state.id,
        "practice": state.practice,
        "dealt_at": to_datetime(entry.dealt_at),
        "cards": cards,
    }


def _running_entries(state: State[Any]) -> list[Entry]:
    return round_entries(state) if state.in_round else []


class Recorder:
    """Made before the change, so that only the rows which differ afterwards are written."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._version = game.state.version
        self._seats = seat_rows(game.state)
        self._entries = _running_entries(game.state)

    def write(self, batch: Batch) -> None:
        game, state = self._game, self._game.state
        now, due = to_datetime(game.now), wake_at(state)
        copies = state.name, state.status, state.version, None if due is None else to_datetime(due)
        batch.execute(_UPDATE_TABLE, [to_json(state), *copies, now, state.id])

        logged = new_events(game)
        batch.insert(_EVENTS, [{"table_id": state.id, **msgspec.structs.asdict(event)} for event in logged])
        batch.insert(_ROUNDS, [self._round_row(record, logged) for record in game.rounds.values()])
        bets = [msgspec.structs.asdict(wager) | {"player_id": wager.player} for wager in game.wagers]
        batch.insert(_BETS, [bet | {"table_id": state.id, "at": now} for bet in bets])
        self._write_seats(batch)

        entries = [entry for record in game.rounds.values() for entry in record.entries] + _running_entries(state)
        batch.insert(_HANDS, [hand_row(state, entry) for entry in entries if entry not in self._entries])
        if game.events and not state.practice:
            tallies.write(batch, state.id, before=self._entries, after=entries)

    def _write_seats(self, batch: Batch) -> None:
        seats = seat_rows(self._game.state)
        batch.insert(_SEATS, [row for number, row in seats.items() if row != self._seats.get(number)])
        if freed := [number for number in self._seats if number not in seats]:
            batch.execute(_FREE_SEATS.format(", ".join(["%s"] * len(freed))), [self._game.state.id, *freed])

    def _round_row(self, record: RoundRecord, logged: list[LoggedEvent]) -> Row:
        table_id, log = self._game.state.id, None
        if record.last_event is not None:
            events = read_events(table_id, record.first_event - 1, self._version) + logged
            log = [
                msgspec.structs.replace(event, offers=None)
                for event in events
                if record.first_event <= event.number <= record.last_event
            ]
        return {
            "table_id": table_id,
            "number": record.number,
            "rules": record.rules,
            "dealt_at": to_datetime(record.dealt_at),
            "settled_at": None if log is None else to_datetime(self._game.now),
            "void": record.void,
            "dealer_cards": " ".join(record.dealer_cards),
            "log": log,
        }
