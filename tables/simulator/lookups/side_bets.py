"""Precomputes arrays for the compiled loop: what each side bet of the catalog pays for each deal.

A bet must ignore the order of the player's two cards. It may use the dealer's exact first card, or the values of the
dealer's two cards, or the total, softness and size of the final hand. The index of that is the "dealer's case" below.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK
from tables.engine.side_bets.catalog import SIDE_BETS, TWO_CARDS, UP_CARD, WHOLE_HAND
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.lookups.dealer import VALUE_INDEX, DealerLookup
from tables.simulator.lookups.situations import ONE_OF_EACH, Cards


class SideBetLookup(NamedTuple):
    dealer_cards_needed: NDArray[np.uint8]  # [bet, first card, second card] -> UP_CARD, TWO_CARDS or WHOLE_HAND
    pays: NDArray[np.int16]  # [bet, first card, second card, dealer's case] -> stakes won, or -1 for a loss
    two_card_case: NDArray[np.uint8]  # [dealer's first card, second card] -> the dealer's case for TWO_CARDS
    final_hand_case: NDArray[np.uint16]  # [dealer's hand] -> the dealer's case for WHOLE_HAND


def side_bet_lookup(rules: BlackjackRules, dealer: DealerLookup, dealer_examples: Sequence[Cards]) -> SideBetLookup:
    dealer_cases: dict[int, Sequence[Cards]] = {
        UP_CARD: [(card,) for card in DECK],
        TWO_CARDS: list(product(ONE_OF_EACH, repeat=2)),
        WHOLE_HAND: [cards for cards, draws in zip(dealer_examples, dealer.draws, strict=True) if not draws],
    }
    cards_needed = np.zeros((len(rules.side_bets), len(DECK), len(DECK)), np.uint8)
    pays = np.zeros((*cards_needed.shape, max(map(len, dealer_cases.values()))), np.int16)
    for index, (name, pay_table) in enumerate(rules.side_bets.items()):
        bet = SIDE_BETS[name]
        for first, second in combinations_with_replacement(range(len(DECK)), 2):
            cards = DECK[first], DECK[second]
            needed = cards_needed[index, first, second] = cards_needed[index, second, first] = bet.needs(cards)
            row = [pay_table[line] if (line := bet.line(cards, case)) else -1 for case in dealer_cases[needed]]
            pays[index, first, second, : len(row)] = row
            pays[index, second, first] = pays[index, first, second]
    two_card_case = (VALUE_INDEX[:, None] * len(ONE_OF_EACH) + VALUE_INDEX).astype(np.uint8)
    final_hand_case: NDArray[np.uint16] = (np.cumsum(~dealer.draws) - ~dealer.draws).astype(np.uint16)
    return SideBetLookup(cards_needed, pays, two_card_case, final_hand_case)
