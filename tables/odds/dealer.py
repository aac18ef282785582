"""How the dealer's hand ends, from any shoe."""

from collections import Counter
from functools import cache

import numpy as np

from tables.odds.draws import ACE, TEN, Counts, Draws, Floats, next_card
from tables.odds.hands import add_card

_SHOES_AT_ONCE = 64  # keeps the matrix of chances within the processor's cache


class Dealer:
    """Every set of cards that the dealer can draw to an up card, short of a natural, and in how many orders."""

    def __init__(self, up: int, hits_soft_17: bool) -> None:
        self._completes_natural = {ACE: TEN, TEN: ACE}.get(up)
        endings = _endings(up, hits_soft_17)
        self._draws = Draws(np.array([drawn for drawn, _ in endings]))
        totals = np.array([total for _, total in endings])[:, None]
        # By ending and the player's total, 16 (or less) to 21: what comes back of a bet of one.
        returns = np.where(totals > 21, 2, 1 + np.sign(np.arange(16, 22) - totals))
        self._returns = returns * np.array(list(endings.values()), dtype=np.float64)[:, None]

    def natural(self, shoes: Counts) -> Floats:
        if self._completes_natural is None:
            return np.zeros(len(shoes))
        return next_card(shoes)[:, self._completes_natural]

    def returns(self, shoes: Counts, totals: Counts) -> Floats:
        """What comes back on average, the bet included, to a player who stands on each total with each shoe."""
        parts = (shoes[start : start + _SHOES_AT_ONCE] for start in range(0, len(shoes), _SHOES_AT_ONCE))
        by_total = np.concatenate([self._draws.chances(part) @ self._returns for part in parts])
        return by_total[np.arange(len(shoes)), np.maximum(totals - 16, 0)]


def _endings(up: int, hits_soft_17: bool) -> Counter[tuple[tuple[int, ...], int]]:
    endings: Counter[tuple[tuple[int, ...], int]] = Counter()
    drawing: Counter[tuple[tuple[int, ...], int]] = Counter({((0,) * 10, up + 1): 1})
    while drawing:
        before, drawing = drawing, Counter()
        for (held, hard_before), orders in before.items():
            for card in range(10):
                drawn, hard = add_card(held, card), hard_before + card + 1
                soft = hard <= 11 and (up == ACE or drawn[ACE] > 0)
                total = hard + 10 * soft
                if total < 17 or (total == 17 and soft and hits_soft_17):
                    drawing[drawn, hard] += orders
                elif total != 21 or any(held):
                    endings[drawn, total] += orders
    return endings


@cache
def dealer_showing(up: int, hits_soft_17: bool) -> Dealer:
    return Dealer(up, hits_soft_17)
