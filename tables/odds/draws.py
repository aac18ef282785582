"""The chance of drawing given cards. A hand or a shoe is a row of ten counts: aces, twos, and so on to tens."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

ACE, TEN = 0, 9
CARD = np.eye(10, dtype=np.int64)
PLACES = 32 ** np.arange(10, dtype=np.int64)  # multiplying by these packs a row of counts below 32 into one number
_NONE_LEFT = 1e-30  # stands for a count of zero, which has no logarithm


def without(shoe: Counts, cards: Counts) -> Counts:
    """Remove cards from a shoe. No count falls below zero, as a scripted shoe can deal more than its decks hold."""
    left: Counts = np.maximum(shoe - cards, 0)
    return left


def next_card(shoes: Counts) -> Floats:
    chances: Floats = shoes / shoes.sum(axis=-1, keepdims=True)
    return chances


def _with_size(rows: Counts) -> Counts:
    return np.column_stack([rows, rows.sum(axis=1)])


class Draws:
    """The chances of drawing sets of cards. Each order of a set has the same chance: a ratio of falling factorials.

    In logarithms that ratio is a sum, so one matrix product gives it for every shoe and every set.
    """

    def __init__(self, sets: Counts) -> None:
        counts = _with_size(sets)
        factors = [(column, gone) for column, most in enumerate(counts.max(axis=0)) for gone in range(most)]
        self._column, self._gone = np.array(factors, dtype=np.int64).reshape(-1, 2).T
        sign = np.where(self._column == len(CARD), -1.0, 1.0)
        self._powers = (counts[:, self._column] > self._gone) * sign

    def chances(self, shoes: Counts) -> Floats:
        """Return [shoe, set] -> the chance that the next cards are that set in one given order."""
        left = np.log(np.maximum(_with_size(shoes)[:, self._column] - self._gone, _NONE_LEFT))
        chances: Floats = np.exp(left @ self._powers.T)
        return chances
