"""Everything about one up card: the moves open to a hand, their values, and the round as a whole."""

from itertools import product

import numpy as np

from tables.odds.hands import ACE, CARD, COUNTS, DEALT, SIZE, TEN, TOTAL, next_card, without
from tables.odds.play import Play
from tables.odds.rules import OddsRules
from tables.odds.splits import best_splits


class UpCard:
    def __init__(self, rules: OddsRules, up: int) -> None:
        self.rules = rules
        self.play = play = Play(rules, up)
        self.splits = [best_splits(play, card) for card in range(10)] if rules.max_hands > 1 else []
        # By the player's first and second card.
        self.deals = next_card(play.shoe)[:, None] * next_card(play.shoe - CARD)

    def values(
        self, hand: int, pair: int | None = None, split_hands: int = 1, split_ace: bool = False
    ) -> dict[str, float]:
        """The moves that the rules allow a hand, and what each wins on average once the peek is past."""
        rules, play = self.rules, self.play
        values = {"stand": play.stand[hand]}
        if not split_ace or rules.hit_split_aces:
            values["hit"] = play.hit[hand]
            if SIZE[hand] == 2 and rules.may_double(TOTAL[hand], after_split=split_hands > 1):
                values["double"] = play.double[hand]
        if pair is not None and split_hands < rules.max_hands and (not split_ace or rules.resplit_aces):
            values["split"] = self.splits[pair][rules.max_hands - split_hands + 1].value
        if rules.surrenders and SIZE[hand] == 2 and split_hands == 1:
            values["surrender"] = -play.goes_on[hand] / 2
        return {move: float(value / play.goes_on[hand]) for move, value in values.items()}

    def natural(self, hand: int) -> float:
        """The chance that the dealer has a natural, seen from a hand."""
        return float(self.play.dealer.natural(without(self.play.shoe, COUNTS[[hand]]))[0])

    def average_round(self) -> tuple[float, float]:
        """What the player wins and wagers, for an opening bet of one."""
        sums = np.zeros(2)
        for first, second in product(range(10), repeat=2):
            pair = first if first == second else None
            sums += self.deals[first, second] * np.array(self._round(DEALT[first, second], pair))
        return float(sums[0]), float(sums[1])

    def _round(self, hand: int, pair: int | None) -> tuple[float, float]:
        if hand == DEALT[ACE, TEN]:
            alone, met = (wins / per for wins, per in self.rules.natural_wins)
            return (1 - self.natural(hand)) * alone + self.natural(hand) * met, 1
        values, goes_on = self.values(hand, pair), self.play.goes_on[hand]
        move = max(values, key=values.__getitem__)
        wagered = goes_on * (2 if move == "double" else 1)
        if move == "split" and pair is not None:
            wagered = self.splits[pair][self.rules.max_hands].wagered
        peeked = 1 - goes_on
        return goes_on * values[move] - peeked, wagered + peeked
