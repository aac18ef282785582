"""What a table does by itself after every command, until it has to wait for someone."""

from typing import Any

from tables.engine import betting, events, rounds, seating
from tables.engine.game import Game
from tables.engine.shoe import tidy_shoe
from tables.engine.state import BETTING, Seat


def announce_settings(game: Game[Any]) -> None:
    state = game.state
    game.emit(events.TableChanged(state.name, state.status, state.rules, state.pending_rules))


def advance(game: Game[Any]) -> None:
    state = game.state
    while True:
        if state.status == "closed":
            _clear_out(game)
        if not state.in_round:
            _between_rounds(game)
        if state.queue and state.status == "open":
            seating.promote(game)
        if not (_play_for_a_leaver(game) if state.in_round else _deal_if_due(game)):
            break
    _run_betting_clock(game)


def _play_for_a_leaver(game: Game[Any]) -> bool:
    for seat in map(game.state.seat, game.state.awaited):
        if seat.leaving:
            game.variant.play_for(game, seat)
            return True
    return False


def _deal_if_due(game: Game[Any]) -> bool:
    deal_at = betting.deal_time(game.state, game.now)
    if deal_at is not None and deal_at <= game.now:
        rounds.begin_round(game)
        return True
    if deal_at != game.state.deadline:
        game.announce(BETTING, None, deal_at)
    return False


def _clear_out(game: Game[Any]) -> None:
    state = game.state
    for applicant in list(state.queue):
        seating.dequeue(game, applicant, "closed")
    for seat in list(state.everyone):
        if not state.is_playing(seat):
            seating.unseat(game, seat, "closed")


def _between_rounds(game: Game[Any]) -> None:
    state = game.state
    for seat in list(state.everyone):
        if seat.leaving:
            seating.unseat(game, seat, seat.leaving)
        elif state.rules.idle_rounds and seat.rounds_missed >= state.rules.idle_rounds:
            seating.unseat(game, seat, "idle")
    if state.status != "open":
        for seat in state.seats:
            betting.return_bet(game, seat)
    if state.pending_rules and not betting.has_bets(state):
        state.rules, state.pending_rules = state.pending_rules, None
        announce_settings(game)
    if state.dealer_seat:
        _check_dealer(game, state.dealer_seat)
    tidy_shoe(game)


def _check_dealer(game: Game[Any], dealer: Seat) -> None:
    variant, state = game.variant, game.state
    least = betting.least_dealer_stake(variant, state)
    if state.hot_seat:
        # Nobody could replace this dealer. One who has a name waits for a top-up; for the other, chips are free.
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


def _run_betting_clock(game: Game[Any]) -> None:
    state = game.state
    state.betting_time = state.betting_clock(game.now)
    state.betting_since = game.now if betting.takes_bets(game.variant, state) else None
