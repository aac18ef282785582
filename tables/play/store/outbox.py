"""What a change of a table means to the app whose table it is. It tells of turns and money, and of no card."""

from collections.abc import Iterator
from typing import Any

from accounts.models import AppEvent
from blackjack_api.core.db.batches import Batch, Insert
from blackjack_api.values import events
from blackjack_api.values.app_events import (
    AppEventData,
    PlayerResult,
    PlayerUnseated,
    RoundSettled,
    TurnStarted,
    TurnTimedOut,
)
from blackjack_api.values.times import format_instant
from tables.engine.legality import legal_actions
from tables.engine.variant import GameStep

_OUTBOX = Insert(AppEvent, "app_id at type data")


class Outbox:
    """Made before the change, since its events name seats that may be free afterwards."""

    def __init__(self, game: GameStep[Any]) -> None:
        self._game, self._turn, self._round = game, game.state.turn, game.state.round
        self._names = {seat.number: seat.name for seat in game.state.everyone}

    def write(self, batch: Batch) -> bool:
        """Returns whether there was anything to tell."""
        common = {"app_id": self._game.state.app, "at": self._game.now}
        rows = [common | {"type": news.TYPE, "data": news} for news in self._news()]
        batch.add(_OUTBOX, rows)
        return bool(rows)

    def _news(self) -> Iterator[AppEventData]:
        game, state = self._game, self._game.state
        for event, _ in game.events:
            match event:
                case events.TimedOut(seat, hand):  # only ever of the turn that was running
                    yield TurnTimedOut(seat, self._names[seat], None, state.id, self._round, hand)
                case events.Settled(number, void, results):
                    nets = [PlayerResult(each.seat, each.player, None, each.net) for each in results]
                    yield RoundSettled(state.id, number, void, nets)
                case events.Left(int(seat), player, amount, reason):
                    yield PlayerUnseated(seat, player, None, state.id, amount, reason)
        if state.turn and state.turn != self._turn:
            deadline = None if state.deadline is None else format_instant(state.deadline)
            for awaited in map(state.seat, state.awaited):
                turn = state.turn.id, state.turn.hand, deadline, legal_actions(game.variant, state, awaited)
                yield TurnStarted(awaited.number, awaited.name, None, state.id, state.round, *turn)
