"""What each choice is worth to a player, given the chips that they have. Both advice and reviews use this."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tables.engine.variants.blackjack_rules import BlackjackRules

if TYPE_CHECKING:
    from tables.odds.analysis import Analysis


class Option(NamedTuple):
    """A move that may be made for less than its price. Values are in opening bets; price and amount are in cents."""

    value_for_nothing: float
    value_in_full: float
    price: int
    amount: int  # as much of the price as the player can pay

    @property
    def value(self) -> float:
        return self.value_for(self.amount)

    def value_for(self, paid: int) -> float:
        unpaid = 1 - paid / self.price if self.price else 0
        return self.value_in_full - unpaid * (self.value_in_full - self.value_for_nothing)


class Position(NamedTuple):
    cards: Sequence[str]
    dealer_cards: Sequence[str]  # a hole card that lies face down is not looked at
    opening_bet: int
    funds: int
    hands_in_box: int = 1
    doubled: bool = False
    free: bool = False  # the hand holds only the house's money


def move_options(rules: BlackjackRules, analysis: "Analysis", position: Position) -> dict[str, Option]:
    """Return the moves that are allowed and can be paid for."""
    from tables.odds.analysis import move_values  # loads NumPy

    cards, (up_card, *hole), bet, funds, hands, doubled, free = position
    hole_card = hole[0] if hole else None
    values = move_values(
        rules, cards, up_card, split_hands=hands, analysis=analysis, hole_card=hole_card, doubled=doubled, free=free
    )
    options = {}
    for move, value in values.items():
        price = 0 if rules.house_pays(move, cards) else rules.cost(move, bet)
        if price <= funds or (move == "double" and rules.for_less and funds > 0):
            # Only a double is ever made for less. With nothing added, it would play one card for one bet.
            options[move] = Option(value / 2, value, price, min(price, funds))
    return options


def best_move(
    rules: BlackjackRules, analysis: "Analysis", cards: Sequence[str], dealer_cards: Sequence[str]
) -> tuple[str, dict[str, float]]:
    """Return the best move with an unsplit hand and chips to spare, and the rounded value of each allowed move."""
    from tables.odds.analysis import move_values  # loads NumPy

    values = move_values(rules, cards, dealer_cards, analysis=analysis)
    return max(values, key=values.__getitem__), {move: round(value, 6) for move, value in values.items()}


def insurance_option(
    rules: BlackjackRules, analysis: "Analysis", boxes: Sequence[Sequence[str]], opening_bet: int, funds: int
) -> Option:
    """Value insurance on all of a seat's `boxes`, each given as its cards. Declining is worth 0."""
    from tables.odds.analysis import insurance_value  # loads NumPy

    value = len(boxes) * insurance_value(rules, [card for cards in boxes for card in cards], analysis)
    price = len(boxes) * opening_bet // 2
    return Option(0, value, price, min(price, funds) if rules.for_less else price)
