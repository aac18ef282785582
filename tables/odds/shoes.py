"""Finds the cards left in a part-dealt shoe, and checks that they are enough for a round."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, cycle, islice

from blackjack_api.values.errors import ServiceError
from tables.engine.cards import SUITS, VALUE
from tables.engine.rules import TableRules

_LAST_TO_DRAW = 20  # the highest total that takes a card
_FACES = [face + suit for suit in SUITS for face in "KQJ"]


def with_suits(rules: TableRules, cards: Sequence[str]) -> list[str]:
    """Give each bare rank the suit of which the shoe has most left. Once the tens are gone, `T` takes the faces."""
    suited = [card for card in cards if card in VALUE]
    left = Counter(dict.fromkeys(rules.deck(), rules.decks)) - Counter(suited)
    bare = Counter(card for card in cards if card not in VALUE)
    for rank in sorted(bare, key=lambda rank: (rank == "T", rank)):
        own = [rank + suit for suit in SUITS]
        # More than the shoe has come last, for `cards_left` to refuse.
        supply = chain(_evenly(own, left), _evenly(_FACES, left) if rank == "T" else (), cycle(own))
        suited += (taken := list(islice(supply, bare[rank])))
        left.subtract(taken)
    return suited


def _evenly(cards: Sequence[str], left: Counter[str]) -> list[str]:
    """Return all that are left of these cards, in an order that always takes one of which most are left."""
    return [card for most in range(max(left[card] for card in cards), 0, -1) for card in cards if left[card] >= most]


def cards_left(rules: TableRules, without: Sequence[str], field: str = "without") -> Counter[str]:
    """Return the shoe without these cards or bare ranks. If it never had them, the error names `field`."""
    shoe = Counter(dict.fromkeys(rules.deck(), rules.decks))
    for card, gone in Counter(with_suits(rules, without)).items():
        if gone > shoe[card]:
            raise ServiceError("more_cards_than_shoe", field=field, available=shoe[card], card=card, count=gone)
        shoe[card] -= gone
    return shoe


def require_a_round(shoe: Counter[str], max_hands: int, dealer_draws_to: int) -> None:
    """Raise if the longest round might empty the shoe: every hand is split, and then drawn as far as it goes."""
    values = Counter(VALUE[card] for card in shoe.elements())
    hands = min(max_hands, max(values.values(), default=1))
    needed = hands * (_LAST_TO_DRAW + max(values, default=0)) + dealer_draws_to + 1
    if (points := sum(values.elements())) < needed:
        raise ServiceError("shoe_too_thin", field="without", cards=values.total(), points=points, needed=needed)
