"""What standing, hitting and doubling are worth, for every hand against one up card.

A round that the dealer's peek ends counts as zero in these values. That lets the player's cards be drawn as if there
were no hole card; dividing by `goes_on` gives the value to a player who knows that the peek found nothing.
"""

import numpy as np

from tables.odds.dealer import dealer_showing
from tables.odds.hands import ACE, AFTER, BUST, BY_SIZE, CARD, COUNTS, SIZE, TOTAL, Counts, Floats, next_card, without
from tables.odds.rules import OddsRules


class Play:
    def __init__(self, rules: OddsRules, up: int) -> None:
        self.rules = rules
        self.dealer = dealer_showing(up, rules.dealer)
        self.shoe = np.array(rules.shoe) - CARD[up]
        self._charlie = rules.winning_size
        self.decides = (TOTAL < 21) & (self._charlie > SIZE)

        shoes = without(self.shoe, COUNTS)
        self.goes_on = self.passes_peek(shoes)
        # Counted as what comes back of the bet, a bust is worth nothing, whichever card caused it.
        standing = self.returns(shoes, np.arange(BUST), varying=ACE)
        chances = next_card(shoes)
        hitting, best = np.zeros(BUST), np.append(standing, 0.0)
        one_card = (chances * best[AFTER]).sum(axis=1)
        for hands in reversed(BY_SIZE[2:]):
            hitting[hands] = (chances[hands] * best[AFTER[hands]]).sum(axis=1)
            best[hands] = np.maximum(standing[hands], hitting[hands] * self.decides[hands])

        self.stand = standing - self.goes_on
        self.hit = hitting - self.goes_on
        self.double = 2 * (one_card - self.goes_on)
        self.hits = self.decides & (self.hit > self.stand)

    def passes_peek(self, shoes: Counts) -> Floats:
        return 1 - self.dealer.natural(shoes) if self.rules.hole_card else np.ones(len(shoes))

    def returns(self, shoes: Counts, hands: Counts, varying: int) -> Floats:
        """What comes back of a bet of one on each finished hand. A Charlie wins whatever the dealer draws."""
        returns = 2 * self.passes_peek(shoes)
        contested = SIZE[hands] < self._charlie
        returns[contested] = self.dealer.returns(shoes[contested], TOTAL[hands[contested]], varying)
        return returns

    def doubles_after_split(self, hand: int) -> bool:
        allowed = self.decides[hand] and self.rules.may_double(TOTAL[hand], after_split=True)
        return bool(allowed and self.double[hand] > max(self.hit[hand], self.stand[hand]))
