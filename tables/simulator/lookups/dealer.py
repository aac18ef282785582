"""Every hand that the dealer can hold under some rules, told apart by total, softness and number of cards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK, VALUE, count, is_two_card_21
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.lookups.situations import ONE_OF_EACH, Cards

VALUE_INDEX = np.array([VALUE[card] - 1 for card in DECK], np.uint8)  # by card: its place in ONE_OF_EACH
NATURAL = 32  # a dealer's result; the others are totals


class DealerLookup(NamedTuple):
    """Arrays by the number of the dealer's hand. Hand 0 is the empty one."""

    after_card: NDArray[np.uint16]
    draws: NDArray[np.bool_]
    result: NDArray[np.uint8]


def dealer_hands(rules: BlackjackRules) -> tuple[DealerLookup, list[Cards]]:
    """Return the dealer's lookup, and example cards for each hand in it."""
    examples: list[Cards] = [()]
    numbers: dict[tuple[int, bool, int], int] = {}

    def number_of(cards: Cards) -> int:
        number = numbers.setdefault((*count(cards), len(cards)), len(examples))
        if number == len(examples):
            examples.append(cards)
        return number

    draws, after_card = [], []
    for cards in examples:  # `number_of` appends the hands that it finds
        draws.append(len(cards) < 2 or rules.dealer_draws(*count(cards)))
        after_card.append([number_of((*cards, card)) if draws[-1] else 0 for card in ONE_OF_EACH])
    results = [NATURAL if is_two_card_21(cards) else count(cards)[0] for cards in examples]
    by_card = np.array(after_card, np.uint16).take(VALUE_INDEX, axis=1)
    return DealerLookup(by_card, np.array(draws), np.array(results, np.uint8)), examples
