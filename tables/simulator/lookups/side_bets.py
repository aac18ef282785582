"""What the side bets pay, from the catalog.

A bet may look at a box's two cards in either order, and at the dealer's first card. Where it needs the dealer's two
cards it must go by their values, and where it needs the whole hand, by its total, softness and number of cards.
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
    needs: NDArray[np.uint8]  # by bet and the box's two cards
    pays: NDArray[np.int16]  # as `needs`, then by the dealer's first card, pair of values or ending; -1 loses
    values_of: NDArray[np.uint8]  # by the dealer's two cards
    ending_of: NDArray[np.uint16]  # by the dealer's hand


def side_bet_lookup(rules: BlackjackRules, dealer: DealerLookup, dealer_examples: Sequence[Cards]) -> SideBetLookup:
    dealers: dict[int, Sequence[Cards]] = {
        UP_CARD: [(card,) for card in DECK],
        TWO_CARDS: list(product(ONE_OF_EACH, repeat=2)),
        WHOLE_HAND: [cards for cards, draws in zip(dealer_examples, dealer.draws, strict=True) if not draws],
    }
    needs = np.zeros((len(rules.side_bets), len(DECK), len(DECK)), np.uint8)
    pays = np.zeros((*needs.shape, max(map(len, dealers.values()))), np.int16)
    for index, (name, pay_table) in enumerate(rules.side_bets.items()):
        bet = SIDE_BETS[name]
        for first, second in combinations_with_replacement(range(len(DECK)), 2):
            cards = DECK[first], DECK[second]
            needed = needs[index, first, second] = needs[index, second, first] = bet.needs(cards)
            row = [pay_table[line] if (line := bet.line(cards, held)) else -1 for held in dealers[needed]]
            pays[index, first, second, : len(row)] = row
            pays[index, second, first] = pays[index, first, second]
    values_of = (VALUE_INDEX[:, None] * len(ONE_OF_EACH) + VALUE_INDEX).astype(np.uint8)
    return SideBetLookup(needs, pays, values_of, (np.cumsum(~dealer.draws) - ~dealer.draws).astype(np.uint16))
