"""Precomputes what the rules allow and pay for every hand, as arrays indexed by the numbers of `hands`."""

import numpy as np

from tables.odds.dealer import HOUSE, PLAYER
from tables.odds.hands import AFTER, DEALT, SIZE, TOTAL
from tables.odds.rules import MAX_HAND_SIZE, OddsRules


class RuleArrays:
    def __init__(self, rules: OddsRules) -> None:
        self.rules = rules
        self.payers = (PLAYER, HOUSE) if rules.free_doubles or rules.free_splits else (PLAYER,)
        self.wins_outright = np.array(rules.winning_sizes)[TOTAL] <= SIZE
        self.awaits_move = (TOTAL < 21) & ~self.wins_outright

        doubles = np.zeros((2, 22, MAX_HAND_SIZE), dtype=np.bool_)
        for total, size, after_split in rules.doubles:
            doubles[int(after_split), total, size] = True
        self.may_double = doubles[:, TOTAL, SIZE] & self.awaits_move  # [is from a split, hand]
        self.double_payer = np.where(np.isin(TOTAL, list(rules.free_doubles)), HOUSE, PLAYER)

        # A three-card bonus is averaged over the suits, since nothing else depends on them.
        self.suited_draws = rules.bonuses.suited_draws()
        self.bonus = np.array(rules.bonuses.by_size)[SIZE] * self.wins_outright
        for cards, draw in self.suited_draws.items():
            self.bonus[AFTER[DEALT[cards], draw.third]] = draw.mean

    @property
    def sizes_that_differ(self) -> range:
        """The numbers of cards that each need a chart of their own. The last stands for all greater ones too."""
        by_size, charlie = self.rules.bonuses.by_size, self.rules.winning_sizes[20]
        last = max(
            by_size.index(by_size[-1]) - 1,
            charlie - 1 if charlie < MAX_HAND_SIZE else 0,
            3 if self.may_double[:, SIZE > 2].any() else 0,
        )
        return range(2, last + 1)
