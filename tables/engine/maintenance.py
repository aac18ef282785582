"""Maintenance, during which no table takes an opening bet and nobody idles out."""

from typing import Any

from blackjack_api.values import events
from blackjack_api.values.errors import ServiceError
from tables.engine.state import State
from tables.engine.variant import GameStep


def require_none(state: State[Any]) -> None:
    if state.maintenance:
        raise ServiceError("maintenance")


def excuse_idling(state: State[Any], until: int) -> None:
    """Restart all idle times, and a turn to bet, at `until`: the end of a maintenance, or now during one."""
    if until > state.idling_excused_until:
        state.idling_excused_until = until
        clock = state.betting_clock(max(until, state.betting_since or 0))
        for seat in state.everyone:
            seat.idle_from = max(seat.idle_from, clock)
        for entry in state.queue:
            entry.seen_at = max(entry.seen_at, until)
        if state.awaits_bet and state.deadline is not None:
            state.deadline = max(state.deadline, until + 1000 * state.rules.turn_seconds)


def is_unannounced(state: State[Any]) -> bool:
    """Return whether maintenance has begun or ended since the table's events last said so."""
    return state.status == "open" and state.maintenance != state.maintenance_announced


def announce(game: GameStep[Any]) -> None:
    """Emit an event that wakes the table's streams and long polls, and that carries the players' new offers."""
    state = game.state
    if is_unannounced(state):
        state.maintenance_announced = state.maintenance
        settings = state.name, state.status, state.rules, state.pending_rules
        game.emit(events.TableChanged(*settings, maintenance=state.maintenance))
        if state.awaits_bet:
            game.note_turn()
