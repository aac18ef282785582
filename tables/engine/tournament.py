"""Play at a tournament's table: bets in turn, the moving button, and the end of the table.

A round itself is the same as at any table. `standings` has the rules for who goes on.
"""

from collections.abc import Sequence
from typing import Any

from blackjack_api.values import events
from blackjack_api.values.money import format_money
from tables.engine import betting, rounds, seating, standings
from tables.engine.shoe import replace_shoe_if_due
from tables.engine.state import BETTING, Contest, QueueEntry, Seat, SeatBet
from tables.engine.variant import GameStep

LAST_HAND_SHOWN_MS = 60_000  # after the end, the players keep their seats for this long


def seat_players(game: GameStep[Any], contest: Contest, entries: Sequence[QueueEntry]) -> None:
    seats = {each.player: each.seat for each in contest.standings}
    for entry in entries:
        seating.sit(game, entry, seats[entry.player], contest.chips)


def bet_the_minimum(game: GameStep[Any], seat: Seat) -> None:
    game.emit(events.TimedOut(seat.number, 0))
    betting.place_bets(game, {seat.number: SeatBet(game.state.rules.min_cents)})


def between_hands(game: GameStep[Any], contest: Contest) -> bool:
    """Take in the last hand, and then end the table, ask for the next bet, or deal. Return whether it dealt."""
    state = game.state
    if not contest.is_over:
        _update(game, contest)
    replace_shoe_if_due(game)
    if contest.clears_at is not None:
        for seat in list(state.seats) if contest.clears_at <= game.now else ():
            seating.unseat(game, seat, "closed")
        return False
    live = standings.live_seats(contest, state.rules.min_cents)
    if (bettor := next((seat for seat in state.in_turn_order if seat.number in live and not seat.bet), None)) is None:
        rounds.begin_round(game)
        return True
    if state.turn is None or state.turn.seat != bettor.number:
        game.give_betting_turn(bettor)
    return False


def _update(game: GameStep[Any], contest: Contest) -> None:
    state, min_bet = game.state, game.state.rules.min_cents
    before = standings.progress(contest, min_bet)
    was_played = state.round > contest.counted_round and not game.rounds[state.round].void
    contest.counted_round = state.round
    if was_played:
        standings.count_hand(contest, {seat.number: seat.stake for seat in state.seats if seat.hands})
    for seat in [each for each in state.seats if each.leaving]:
        seating.unseat(game, seat, seat.leaving or "left")
    standings.forfeit_absent(contest, {seat.number for seat in state.seats})

    stakes = {seat.number: seat.stake for seat in state.seats} if was_played else {}
    playoff_was_on = contest.playoff_after is not None
    standings.decide(contest, min_bet, stakes)
    if not (live := standings.live_seats(contest, min_bet)):
        _end(game, contest)
    else:
        if contest.playoff_after is not None and (was_played or not playoff_was_on):
            _start_playoff_hand(game, contest, live)
        if was_played or contest.button not in live:
            contest.button = next((number for number in live if number > contest.button), live[0])
    if (after := standings.progress(contest, min_bet)) != before:
        shown = [events.SeatStake(seat.number, format_money(seat.stake)) for seat in state.seats]
        game.emit(events.TournamentProgressed(after, shown))


def _start_playoff_hand(game: GameStep[Any], contest: Contest, tied: list[int]) -> None:
    betting.return_bets(game)  # somebody's leaving may have ended the stage while bets were down
    for number in tied:
        game.state.seat(number).stake = contest.chips


def _end(game: GameStep[Any], contest: Contest) -> None:
    state = game.state
    betting.return_bets(game)
    if contest.format == "race":
        (racer,) = contest.standings
        racer.chips = standings.after_penalty(racer.chips, contest.hands - racer.hands, state.rules.min_cents)
        for seat in state.seats:
            seat.stake = racer.chips
    contest.clears_at = game.now + (0 if contest.stopped else LAST_HAND_SHOWN_MS)
    state.status = "closed"
    game.announce(BETTING, None, None)
    game.emit(events.TableChanged(state.name, state.status, state.rules, None))
