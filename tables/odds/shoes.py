"""Finds the cards left in a part-dealt shoe, and checks that they are enough for a round."""

from collections import Counter
from collections.abc import Iterable

from blackjack_api.values.errors import ServiceError
from tables.engine.cards import VALUE
from tables.engine.rules import TableRules

_LAST_TO_DRAW = 20  # the highest total that takes a card


def cards_left(rules: TableRules, without: Iterable[str]) -> Counter[str]:
    shoe = Counter(dict.fromkeys(rules.deck(), rules.decks))
    for card, gone in Counter(without).items():
        if gone > shoe[card]:
            raise ServiceError("more_cards_than_shoe", field="without", available=shoe[card], card=card, count=gone)
        shoe[card] -= gone
    return shoe


def require_a_round(shoe: Counter[str], max_hands: int, dealer_draws_to: int) -> None:
    """Raise if the longest round might empty the shoe: every hand is split, and then drawn as far as it goes."""
    values = Counter(VALUE[card] for card in shoe.elements())
    hands = min(max_hands, max(values.values(), default=1))
    needed = hands * (_LAST_TO_DRAW + max(values, default=0)) + dealer_draws_to + 1
    if (points := sum(values.elements())) < needed:
        raise ServiceError("shoe_too_thin", field="without", cards=values.total(), points=points, needed=needed)
