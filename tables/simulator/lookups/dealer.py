"""Precomputes the dealer's play for the compiled loop, as a state machine of total, softness and number of cards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK, VALUE, count, is_two_card_21
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.lookups.situations import ONE_OF_EACH, Cards

VALUE_INDEX = np.array([VALUE[card] - 1 for card in DECK], np.uint8)  # [card] -> 0 for an ace, up to 9 for a ten
NATURAL = 32  # the `result` of a dealer's blackjack; any other result is the hand's total


class DealerLookup(NamedTuple):
    """The dealer's hands are numbered, from 0 for the empty hand."""

    after_card: NDArray[np.uint16]  # [hand, card] -> the hand that results
    draws: NDArray[np.bool_]  # [hand] -> whether the dealer takes another card
    result: NDArray[np.uint8]  # [hand] -> its total, or NATURAL


def dealer_hands(rules: BlackjackRules) -> tuple[DealerLookup, list[Cards]]:
    """Return the dealer's lookup, and example cards for each hand in it."""
    examples: list[Cards] = [()]
    numbers: dict[tuple[int, bool, int], int] = {}

    def hand_number(cards: Cards) -> int:
        number = numbers.setdefault((*count(cards), len(cards)), len(examples))
        if number == len(examples):
            examples.append(cards)
        return number

    draws, after_card = [], []
    for cards in examples:  # `hand_number` appends the hands that it finds
        draws.append(len(cards) < 2 or rules.dealer_draws(*count(cards)))
        after_card.append([hand_number((*cards, card)) if draws[-1] else 0 for card in ONE_OF_EACH])
    results = [NATURAL if is_two_card_21(cards) else count(cards)[0] for cards in examples]
    by_card = np.array(after_card, np.uint16).take(VALUE_INDEX, axis=1)
    return DealerLookup(by_card, np.array(draws), np.array(results, np.uint8)), examples
