"""The beginning and the end of a round."""

from typing import Any

from msgspec import UNSET

from tables.engine import hands
from tables.engine.state import BETTING, DEALER, Hand
from tables.engine.variant import GameStep


def begin_round(game: GameStep[Any]) -> None:
    state = game.state
    state.round += 1
    state.void_message = UNSET
    state.phase, state.dealer, state.dealt_at, state.bets_close_at = "dealing", Hand(), game.now, None
    for seat in state.everyone:
        seat.hands = [Hand(bet=seat.opening_bet, box=box) for box in range(seat.boxes)] if seat.bet else []
        seat.side_bets = [wager for wager in seat.side_bets if wager.is_open]
        seat.timed_out, seat.top_ups, seat.take_backs = False, 0, 0
        if seat.bet or seat.number == DEALER:
            seat.idle_from = state.betting_clock(game.now)
        else:
            seat.rounds_missed += 1
    for recent in state.recent_players:
        recent.take_backs = 0
    game.note_deal()
    game.variant.deal(game)


def turn_up_all(game: GameStep[Any]) -> None:
    hands.turn_up(game, None)
    for seat in game.state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.hidden:
                hands.turn_up(game, seat, index)


def stand_open_hands(game: GameStep[Any]) -> None:
    """Stand every unfinished hand, for a round that ends before everyone has had a turn."""
    for seat in game.state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.status in ("waiting", "playing"):
                hands.update_hand(game, seat, index, "stood")


def finish_round(game: GameStep[Any], *, void: bool = False) -> None:
    """Close a round in which every bet has been paid."""
    state = game.state
    for seat in state.everyone:
        if seat.hands or seat.number == DEALER:
            seat.rounds_missed = seat.rounds_missed + 1 if seat.timed_out else 0
            seat.rounds_played += 1
    game.note_results(void=void)
    state.awaited, state.pause_ends_at = [], game.now + 1000 * state.rules.pause_seconds
    game.announce(BETTING, None, None)


def void_round(game: GameStep[Any]) -> None:
    turn_up_all(game)
    stand_open_hands(game)
    for seat in game.state.seats:
        for index, wager in seat.wagers():
            hands.pay(game, seat, index, wager, "void", 0)
    finish_round(game, void=True)
