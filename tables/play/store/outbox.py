"""Writes the app events for a change of an app's table. They report turns and money, and never a card."""

from collections.abc import Iterator
from typing import Any

from accounts.models import AppEvent
from blackjack_api.core.db.batches import Batch, Insert
from blackjack_api.values import app_events, events
from blackjack_api.values.times import format_instant
from tables.engine.legality import legal_actions
from tables.engine.variant import GameStep

_OUTBOX = Insert(AppEvent, "app_id at type data")


class Outbox:
    """Derives app events from a change. Create it before the change, which may free seats that events name."""

    def __init__(self, game: GameStep[Any]) -> None:
        self._game, self._turn, self._round = game, game.state.turn, game.state.round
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
                    yield app_events.TurnTimedOut(seat, self._names[seat], None, state.id, self._round, hand)
                case events.Settled(number, void, results):
                    nets = [app_events.PlayerResult(each.seat, each.player, None, each.net) for each in results]
                    yield app_events.RoundSettled(state.id, number, void, nets)
                case events.Left(int(seat), player, amount, reason):
                    yield app_events.PlayerUnseated(seat, player, None, state.id, amount, reason)
        if state.turn and state.turn != self._turn:
            deadline = None if state.deadline is None else format_instant(state.deadline)
            for awaited in map(state.seat, state.awaited):
                turn = state.turn.id, state.turn.hand, deadline, legal_actions(game.variant, state, awaited)
                yield app_events.TurnStarted(awaited.number, awaited.name, None, state.id, state.round, *turn)
