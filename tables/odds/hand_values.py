"""What standing, hitting and doubling are worth, for every hand against what the dealer shows.

Standing is valued from the dealer's endings. Hitting is the average, over the next card, of the best value of the hand
that results, so the hands are valued from the longest down.

A round that the dealer's peek ends counts as zero in these values. That lets the player's cards be drawn as if there
were no hole card; dividing by `goes_on` gives the value to a player who knows that the peek found nothing.
"""

from typing import NamedTuple

import numpy as np

from tables.odds.dealer import OWN, Shown, dealer_showing, natural_chance
from tables.odds.draws import ACE, CARD, Counts, Flags, Floats, next_card, without
from tables.odds.hands import AFTER, BUST, BY_SIZE, COUNTS, SIZE, TOTAL
from tables.odds.rule_arrays import RuleArrays


class MoveValues(NamedTuple):
    """By hand, what each move wins when the best play follows it."""

    stand: Floats
    hit: Floats
    double: Floats
    hits: Flags  # whether hitting is better than standing


class HandValues:
    def __init__(self, arrays: RuleArrays, shown: Shown) -> None:
        self.arrays, self.shown = arrays, shown
        self._dealer = dealer_showing(shown, arrays.rules.dealer)
        self.shoe = without(np.array(arrays.rules.shoe), CARD[list(shown)].sum(axis=0))

        shoes = without(self.shoe, COUNTS)
        self.goes_on = self.passes_peek(shoes)  # by hand: the chance that the peek does not end the round
        self._chances = next_card(shoes)
        # Counted as what comes back of the bet, a bust is worth nothing, whichever card caused it.
        self._standing = self.returns(shoes, np.arange(BUST), varying=ACE)

        # By whose money is on the hand, and by whether it comes from a split. That matters only to a later double.
        self.lines: dict[tuple[int, bool], MoveValues] = {}
        first, split = arrays.may_double & (SIZE > 2)
        for money in arrays.monies:
            self.lines[money, False] = line = self._line(money, first)
            self.lines[money, True] = line if (first == split).all() else self._line(money, split)

    def passes_peek(self, shoes: Counts) -> Floats:
        return 1 - natural_chance(self.shown, shoes) if self.arrays.rules.hole_card else np.ones(len(shoes))

    def returns(self, shoes: Counts, hands: Counts, varying: int) -> Floats:
        """Return what a bet of one pays back on each finished hand, without any bonus, by whose money it is."""
        monies = self.arrays.monies
        returns = np.outer([1 + (money == OWN) for money in monies], self.passes_peek(shoes))
        if (contested := ~self.arrays.wins_outright[hands]).any():
            totals = TOTAL[hands[contested]]
            returns[:, contested] = self._dealer.returns(shoes[contested], totals, varying, len(monies))
        return returns

    def doubled(self, money: int, added: int) -> tuple[Floats, Flags]:
        """Return what each hand pays back after a double and its card, and whether it is best rescued."""
        standing = self._standing[money] + self._standing[added]
        half_back = own_bets(money, added) / 2 * self.goes_on
        rescued = self.arrays.decides & (half_back > standing) & self.arrays.rules.rescues
        return np.where(rescued, half_back, standing), rescued

    def doubled_later(self) -> Floats:
        """Return, by unsplit hand, what a player who hits it goes on to wager on a double, on average."""
        arrays, line = self.arrays, self.lines[OWN, False]
        doubles = arrays.may_double[0] & (SIZE > 2) & (line.double > np.maximum(line.hit, line.stand))
        later, wagers = np.zeros(BUST), np.append(self.goes_on * doubles * (arrays.doubles_with == OWN), 0.0)
        for hands in reversed(BY_SIZE[2:]) if doubles.any() else ():
            later[hands] = (self._chances[hands] * wagers[AFTER[hands]]).sum(axis=1)
            wagers[hands] += later[hands] * (line.hits & ~doubles)[hands]
        return later

    def _double(self, money: int, added: int) -> Floats:
        returns = np.append(self.doubled(money, added)[0], 0.0)
        value: Floats = (self._chances * returns[AFTER]).sum(axis=1) - own_bets(money, added) * self.goes_on
        return value

    def _line(self, money: int, may_double: Flags) -> MoveValues:
        arrays, staked = self.arrays, own_bets(money) * self.goes_on
        double = np.choose(arrays.doubles_with, [self._double(money, added) for added in arrays.monies])
        standing = self._standing[money] + arrays.bonus * self.goes_on
        hitting = np.zeros(BUST)
        best = np.append(np.maximum(standing, (double + staked) * may_double), 0.0)
        for hands in reversed(BY_SIZE[2:]):
            hitting[hands] = (self._chances[hands] * best[AFTER[hands]]).sum(axis=1)
            best[hands] = np.maximum(best[hands], hitting[hands] * arrays.decides[hands])
        stand, hit = standing - staked, hitting - staked
        return MoveValues(stand, hit, double, arrays.decides & (hit > stand))


def own_bets(*monies: int) -> int:
    return monies.count(OWN)
