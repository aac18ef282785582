"""What a table does by itself: after every command until it must wait for someone, and when a deadline passes."""

from collections.abc import Sequence
from typing import Any

from blackjack_api.values import events
from tables.engine import betting, rounds, seating, tournament
from tables.engine.shoe import replace_shoe_if_due
from tables.engine.state import BETTING, QueueEntry, Seat, State
from tables.engine.variant import GameStep

# Milliseconds. A queued player's requests are recorded at most this often, so their place lasts this much longer.
PRESENCE_STEP = 200
EMPTY_COPY_SECONDS = 60  # or the table's `idle_seconds`, if that is less


def announce_settings(game: GameStep[Any]) -> None:
    state = game.state
    event = events.TableChanged(state.name, state.status, state.rules, state.pending_rules)
    if state.why_paused:
        event.pause_message = state.why_paused
    if state.deleted:
        event.deleted = True
    if state.inheritance:
        event.variant, event.like = game.variant.name, state.inheritance.like
    game.emit(event)


def advance(game: GameStep[Any]) -> None:
    """Do all that needs no player: free and fill seats, apply pending rules, deal, and move for those who left."""
    state = game.state
    if contest := state.tournament:
        while _play_for_a_leaver(game) if state.in_round else tournament.between_hands(game, contest):
            pass
        return
    while True:
        if state.status == "closed" and not state.policies.seating.permanent:
            _clear_out(game)
        if not state.in_round:
            _between_rounds(game)
        if state.queue and state.status == "open":
            seating.promote(game)
        if not (_play_for_a_leaver(game) if state.in_round else _deal_if_due(game)):
            break
    state.betting_time = state.betting_clock(game.now)
    state.betting_since = game.now if state.status == "open" and not state.in_round else None
    if state.inheritance and state.policies.dealing.closes_when_empty:
        is_idle = not (state.everyone or state.queue or state.status == "closed")
        state.inheritance.emptied_at = (state.inheritance.emptied_at or game.now) if is_idle else None


def _play_for_a_leaver(game: GameStep[Any]) -> bool:
    for seat in map(game.state.seat, game.state.awaited):
        if seat.leaving and not seat.plays_on:
            game.variant.play_for(game, seat)
            return True
    return False


def _deal_if_due(game: GameStep[Any]) -> bool:
    deal_at = betting.deal_time(game.state, game.now)
    if deal_at is not None and deal_at <= (game.now if betting.all_have_bet(game.state) else game.counted_until):
        rounds.begin_round(game)
        return True
    if deal_at != game.state.deadline:
        game.announce(BETTING, None, deal_at)
    return False


def _clear_out(game: GameStep[Any]) -> None:
    state = game.state
    for entry in list(state.queue):
        seating.dequeue(game, entry, "closed")
    for seat in list(state.everyone):
        if not state.is_playing(seat):
            seating.unseat(game, seat, "closed")


def _between_rounds(game: GameStep[Any]) -> None:
    state = game.state
    if not state.is_dealing and state.policies.chips.from_bankroll:  # first, so that these chips go back too
        betting.return_bets(game)
    for seat in list(state.everyone):
        if state.policies.chips.from_bankroll:
            if not seat.bet and state.policies.seating.by_bet:
                seating.unseat(game, seat, seat.leaving or "left")
            elif not seat.bet:
                seating.cash_out(game, seat)
        elif seat.leaving:
            seating.unseat(game, seat, seat.leaving)
        elif state.rules.idle_rounds and seat.rounds_missed >= state.rules.idle_rounds:
            if state.maintenance:
                seat.rounds_missed = state.rules.idle_rounds - 1
            else:
                seating.unseat(game, seat, "idle")
    if not state.is_dealing:
        betting.return_bets(game)
    if state.pending_rules and not betting.has_bets(state):
        state.rules, state.pending_rules = state.pending_rules, None
        announce_settings(game)
    if state.dealer_seat:
        _check_dealer(game, state.dealer_seat)
    replace_shoe_if_due(game)


def _check_dealer(game: GameStep[Any], dealer: Seat) -> None:
    variant, state = game.variant, game.state
    least = betting.least_dealer_stake(variant, state)
    if state.policies.seating.owner_plays_all:
        # Nobody could replace this dealer. A named one waits for a top-up; an unnamed one gets free chips.
        shortfall = betting.cover_needed(variant, state, {}) - dealer.stake
        if shortfall > 0 and state.dealer_is_backed:
            seating.add_to_stake(game, dealer, shortfall)
    elif dealer.stake < least:
        seating.unseat(game, dealer, "cannot_cover")
    elif (
        dealer.rounds_played >= variant.rounds_per_dealer
        and state.status == "open"
        and not betting.has_bets(state)
        and seating.successor_waits(game)
    ):
        seating.unseat(game, dealer, "yielded")


def _seat_expiries(state: State[Any]) -> list[tuple[int, Seat]]:
    if state.rules.idle_seconds is None or state.betting_since is None:
        return []
    clock_zero = state.betting_since - state.betting_time
    dealer_can_idle = not (state.policies.seating.owner_plays_all or betting.has_bets(state))
    seats = state.everyone if dealer_can_idle else state.seats
    return [(clock_zero + seat.idle_from + 1000 * state.rules.idle_seconds, seat) for seat in seats if not seat.bet]


def _queue_expiries(state: State[Any]) -> list[tuple[int, QueueEntry]]:
    return [(each.seen_at + PRESENCE_STEP + 1000 * state.rules.idle_seconds, each) for each in state.queue]


def _copy_expiry(state: State[Any]) -> int | None:
    if state.inheritance is None or state.inheritance.emptied_at is None:
        return None
    seconds: int = min(EMPTY_COPY_SECONDS, state.rules.idle_seconds)
    return state.inheritance.emptied_at + 1000 * seconds


def wake_at(state: State[Any]) -> int | None:
    moments = [moment for moment, _ in (*_seat_expiries(state), *_queue_expiries(state))]
    clears_at = state.tournament.clears_at if state.tournament and state.seats else None
    moments += [moment for moment in (state.deadline, _copy_expiry(state), clears_at) if moment is not None]
    return min(moments, default=None)


def compensate(game: GameStep[Any], outages: Sequence[tuple[int, int]]) -> None:
    """Give back the time lost in server outages. A turn or betting window that one interrupted starts afresh."""
    state, rules = game.state, game.state.rules
    lost, over_at = sum(ended - began for began, ended in outages), max(ended for _, ended in outages)
    for seat in state.everyone:
        seat.idle_from = min(seat.idle_from + lost, state.betting_clock(game.now))
    for entry in state.queue:
        entry.seen_at = min(entry.seen_at + lost, game.now)
    if state.turn and state.deadline is not None and state.deadline - 1000 * rules.turn_seconds < over_at:
        game.announce(state.phase, state.turn, game.after(rules.turn_seconds))
    if state.bets_close_at is not None and state.bets_close_at - 1000 * (rules.bet_seconds or 0) < over_at:
        state.bets_close_at = game.after(rules.bet_seconds)
        advance(game)


def apply_overdue(game: GameStep[Any]) -> None:
    """Enforce the deadlines that have passed. New ones count from now, so at most one turn is timed out."""
    state, due = game.state, wake_at(game.state)
    if due is None or due > game.now:
        return
    for moment, entry in _queue_expiries(state):
        if moment <= game.counted_until:
            seating.dequeue(game, entry, "idle")
    for moment, seat in _seat_expiries(state):
        if moment <= game.counted_until:
            seating.unseat(game, seat, "idle")
    if state.turn and state.deadline is not None and state.deadline <= game.counted_until:
        if state.awaits_bet:
            tournament.bet_the_minimum(game, state.seat(state.turn.seat or 0))
        else:
            _time_out(game, counts_as_missed=state.turn.seat is not None)
    if (closes_at := _copy_expiry(state)) is not None and closes_at <= game.now:
        state.status = "closed"
        announce_settings(game)
    advance(game)


def _time_out(game: GameStep[Any], *, counts_as_missed: bool) -> None:
    state = game.state
    for seat in [state.seat(number) for number in state.awaited]:
        seat.last_action = "timeout"
        if counts_as_missed:
            seat.timed_out, seat.timed_out_at = True, game.now
        game.too_late.add(seat.player)
        game.emit(events.TimedOut(seat.number, state.hand_index), game.backing_for_review(seat))
        game.variant.play_for(game, seat)


def note_presence(game: GameStep[Any], player: int) -> bool:
    """Renew the caller's place in the queue, as any request to the table does. Return whether they have one."""
    if entry := game.state.queue_entry(player):
        entry.seen_at = game.now
    return entry is not None
