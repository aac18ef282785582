"""What standing, hitting and doubling are worth, for every hand against what the dealer shows.

Standing is valued from the dealer's endings. Hitting is the average, over the next card, of the best value of the hand
that results, so the hands are valued from the longest down.

A round that the dealer's peek ends counts as zero in these values. That lets the player's cards be drawn as if there
were no hole card; dividing by `past_peek` gives the value to a player who knows that the peek found nothing.
"""

from typing import NamedTuple

import numpy as np

from tables.odds.dealer import PLAYER, Shown, dealer_showing, natural_chance
from tables.odds.draws import ACE, CARD, Counts, Flags, Floats, next_card, without
from tables.odds.hands import AFTER, BUST, BY_SIZE, COUNTS, SIZE, TOTAL
from tables.odds.rule_arrays import RuleArrays


class MoveValues(NamedTuple):
    """Each array is [hand] -> what the move wins on average, when the best play follows it."""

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
        self.past_peek = self.passes_peek(shoes)  # [hand] -> the chance that the peek does not end the round
        self._chances = next_card(shoes)
        # Values here are amounts paid back, not net wins, so every bust is worth 0 and needs no entry.
        self._standing = self.returns(shoes, np.arange(BUST), varying=ACE)

        # The key is (payer, whether the hand comes from a split). A split matters only to a later double.
        self.move_values: dict[tuple[int, bool], MoveValues] = {}
        first, split = arrays.may_double & (SIZE > 2)
        for payer in arrays.payers:
            self.move_values[payer, False] = moves = self._move_values(payer, first)
            self.move_values[payer, True] = moves if (first == split).all() else self._move_values(payer, split)

    def passes_peek(self, shoes: Counts) -> Floats:
        return 1 - natural_chance(self.shown, shoes) if self.arrays.rules.hole_card else np.ones(len(shoes))

    def returns(self, shoes: Counts, hands: Counts, varying: int) -> Floats:
        """Return [payer, finished hand] -> what a bet of one pays back, without any bonus."""
        payers = self.arrays.payers
        returns = np.outer([1 + (payer == PLAYER) for payer in payers], self.passes_peek(shoes))
        if (contested := ~self.arrays.wins_outright[hands]).any():
            totals = TOTAL[hands[contested]]
            returns[:, contested] = self._dealer.returns(shoes[contested], totals, varying, len(payers))
        return returns

    def doubled(self, payer: int, added: int) -> tuple[Floats, Flags]:
        """Return what each hand pays back after a double and its card, and whether it is best rescued."""
        standing = self._standing[payer] + self._standing[added]
        half_back = player_bets(payer, added) / 2 * self.past_peek
        rescued = self.arrays.awaits_move & (half_back > standing) & self.arrays.rules.rescues
        return np.where(rescued, half_back, standing), rescued

    def doubled_later(self) -> Floats:
        """Return [unsplit hand] -> the average amount that a player who hits it adds later by doubling."""
        arrays, moves = self.arrays, self.move_values[PLAYER, False]
        doubles = arrays.may_double[0] & (SIZE > 2) & (moves.double > np.maximum(moves.hit, moves.stand))
        later, wagers = np.zeros(BUST), np.append(self.past_peek * doubles * (arrays.double_payer == PLAYER), 0.0)
        for hands in reversed(BY_SIZE[2:]) if doubles.any() else ():
            later[hands] = (self._chances[hands] * wagers[AFTER[hands]]).sum(axis=1)
            wagers[hands] += later[hands] * (moves.hits & ~doubles)[hands]
        return later

    def _double(self, payer: int, added: int) -> Floats:
        returns = np.append(self.doubled(payer, added)[0], 0.0)
        value: Floats = (self._chances * returns[AFTER]).sum(axis=1) - player_bets(payer, added) * self.past_peek
        return value

    def _move_values(self, payer: int, may_double: Flags) -> MoveValues:
        arrays, staked = self.arrays, player_bets(payer) * self.past_peek
        double = np.choose(arrays.double_payer, [self._double(payer, added) for added in arrays.payers])
        standing = self._standing[payer] + arrays.bonus * self.past_peek
        hitting = np.zeros(BUST)
        best = np.append(np.maximum(standing, (double + staked) * may_double), 0.0)
        for hands in reversed(BY_SIZE[2:]):
            hitting[hands] = (self._chances[hands] * best[AFTER[hands]]).sum(axis=1)
            best[hands] = np.maximum(best[hands], hitting[hands] * arrays.awaits_move[hands])
        stand, hit = standing - staked, hitting - staked
        return MoveValues(stand, hit, double, arrays.awaits_move & (hit > stand))


def player_bets(*payers: int) -> int:
    return payers.count(PLAYER)
