"""Writes the app events for a change of an app's table. They hold only the cards that anyone at the table sees."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET

from accounts.models import AppEvent
from blackjack_api.core.db.batches import Batch, Insert
from blackjack_api.values import app_events, events
from blackjack_api.values.money import format_money
from blackjack_api.values.times import format_instant
from tables.engine.legality import move_options
from tables.engine.state import Result, Seat
from tables.engine.variant import GameStep

_OUTBOX = Insert(AppEvent, "app_id at type data")


class Outbox:
    """Derives app events from a change. Create it before the change, which may free seats that events name."""

    def __init__(self, game: GameStep[Any]) -> None:
        self._game, self._turn, self._round = game, game.state.turn, game.state.round
        self._phase = game.state.phase
        self._tournament = game.state.tournament.id if game.state.tournament else UNSET
        self._names = {seat.number: seat.name for seat in game.state.everyone}

    def write(self, batch: Batch) -> bool:
        """Add the app events to the batch, and return whether there were any."""
        common = {"app_id": self._game.state.app, "at": self._game.now}
        rows = [common | {"type": event.TYPE, "data": event} for event in self._app_events()]
        batch.add(_OUTBOX, rows)
        return bool(rows)

    def _app_events(self) -> Iterator[app_events.AppEventData]:
        game, state = self._game, self._game.state
        for event, _ in game.events:
            match event:
                case events.TimedOut(seat, hand):  # always for the turn that was running before the change
                    player = self._names[seat]
                    where = state.id, self._round, hand, self._phase, state.external_id
                    yield app_events.TurnTimedOut(seat, player, None, *where, tournament=self._tournament)
                case events.Settled(number, void, nets):
                    record = game.rounds[number]
                    results = [_player_result(each, record.results[each.seat]) for each in nets]
                    yield app_events.RoundSettled(
                        state.id, number, void, results, record.dealer_cards, state.external_id, self._tournament
                    )
                case events.Left(int(seat), player, amount, reason) if state.policies.seating.takes_joins:
                    yield app_events.PlayerUnseated(seat, player, None, state.id, amount, reason, state.external_id)
        for payout in game.payouts:
            paid, amount, net = map(format_money, (payout.paid, payout.amount, payout.amount - payout.paid))
            who = payout.seat, payout.name, None
            yield app_events.Payout(*who, state.id, paid, amount, net, payout.key, state.external_id)
        if state.turn and state.turn != self._turn:
            seats = state.awaited or [state.turn.seat or 0]  # nobody is awaited for a move during a turn to bet
            yield from (self._turn_started(state.turn, state.seat(number)) for number in seats)

    def _turn_started(self, turn: events.Turn, seat: Seat) -> app_events.TurnStarted:
        state = self._game.state
        options = move_options(self._game.variant, state, seat)
        return app_events.TurnStarted(
            seat=seat.number,
            player=seat.name,
            external_id=None,
            table=state.id,
            round=state.round,
            turn=turn.id,
            hand=turn.hand,
            deadline=None if state.shown_deadline is None else format_instant(state.shown_deadline),
            actions=[option.action for option in options if option.legal] if state.in_round else ["bet"],
            phase=state.phase,
            hands=[hand.view() for hand in seat.hands if state.in_round],
            dealer_cards=state.dealer_hand.visible_cards() if state.in_round else [],
            options=options,
            table_external_id=state.external_id,
            tournament=self._tournament,
        )


def _player_result(seat: events.SeatResult, result: Result) -> app_events.PlayerResult:
    shown = result.view()
    return app_events.PlayerResult(
        seat.seat, seat.player, None, seat.net, shown.hands, shown.side_bets, shown.insurance_net
    )
