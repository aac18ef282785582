"""Settles the side bets of the catalog, and says how much of the dealer's hand they depend on."""

from typing import Any

from tables.engine import hands
from tables.engine.side_bets.catalog import SIDE_BETS, TWO_CARDS, UP_CARD
from tables.engine.state import State
from tables.engine.variant import GameStep


def settle(game: GameStep[Any], *, at_the_deal: bool) -> None:
    state = game.state
    for seat in state.seats:
        for index, wager in enumerate(seat.named_side_bets()):
            bet = SIDE_BETS[wager.name]
            if at_the_deal:
                wager.cards = list(seat.hands[wager.box].cards)  # a split would part them
            if bet.at_the_deal == at_the_deal:
                line = bet.line(wager.cards, state.dealer_hand.cards)
                pays = state.rules.side_bets[wager.name][line] if line else -1
                hands.pay(game, seat, index, wager, "win" if line else "lose", pays * wager.bet, line)


def needs_of_the_dealer(state: State[Any]) -> int:
    """Return how much of the dealer's hand must be dealt to decide the open side bets, insurance included."""
    wagers = (wager for seat in state.seats for wager in seat.side_bets if wager.is_open)
    return max((SIDE_BETS[each.name].needs(each.cards) if each.name else TWO_CARDS for each in wagers), default=UP_CARD)
