"""When a table must next act unasked, and what it then does."""

from typing import Any

from tables.engine import events, seating
from tables.engine.flow import advance
from tables.engine.game import Game
from tables.engine.state import Applicant, Seat, State

# A sign of life this soon after the last is not recorded; a place in the queue lasts that much longer in return.
PRESENCE_STEP = 200


def _seat_expiries(state: State[Any]) -> list[tuple[int, Seat]]:
    if state.rules.idle_seconds is None or state.betting_since is None:
        return []
    clock_zero = state.betting_since - state.betting_time
    return [
        (clock_zero + seat.idle_from + 1000 * state.rules.idle_seconds, seat) for seat in state.seats if not seat.bet
    ]


def _queue_expiries(state: State[Any]) -> list[tuple[int, Applicant]]:
    return [(each.seen_at + PRESENCE_STEP + 1000 * state.rules.idle_seconds, each) for each in state.queue]


def wake_at(state: State[Any]) -> int | None:
    moments = [moment for moment, _ in (*_seat_expiries(state), *_queue_expiries(state))]
    if state.deadline is not None:
        moments.append(state.deadline)
    return min(moments, default=None)


def apply_overdue(game: Game[Any]) -> None:
    """Force what is due. New deadlines run from now, so after an outage only the running turn is forced."""
    state, due = game.state, wake_at(game.state)
    if due is None or due > game.now:
        return
    for moment, applicant in _queue_expiries(state):
        if moment <= game.now:
            seating.dequeue(game, applicant, "idle")
    for moment, seat in _seat_expiries(state):
        if moment <= game.now:
            seating.unseat(game, seat, "idle")
    if state.turn and state.deadline is not None and state.deadline <= game.now:
        _time_out(game, counts_as_missed=state.turn.seat is not None)
    advance(game)


def _time_out(game: Game[Any], *, counts_as_missed: bool) -> None:
    state = game.state
    for seat in [state.seat(number) for number in state.awaited]:
        seat.last_action = "timeout"
        seat.timed_out |= counts_as_missed
        game.too_late.add(seat.player)
        game.emit(events.TimedOut(seat.number, state.hand_index))
        game.variant.play_for(game, seat)


def note_presence(game: Game[Any], player: int) -> bool:
    """Any request to a table keeps the caller's place in its queue. Returns whether they have one."""
    if applicant := game.state.applicant(player):
        applicant.seen_at = game.now
    return applicant is not None
