"""The chance of drawing given cards. A shoe or a hand is a row of ten counts: aces, twos, and so on to tens."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

ACE, TEN = 0, 9
CARD = np.eye(10, dtype=np.int64)
_NONE_LEFT = 1e-30  # stands for a count of zero, which has no logarithm


def without(shoe: Counts, cards: Counts) -> Counts:
    """Never below zero: a stacked shoe can deal a hand that its decks do not hold."""
    left: Counts = np.maximum(shoe - cards, 0)
    return left


def next_card(shoes: Counts) -> Floats:
    chances: Floats = shoes / shoes.sum(axis=-1, keepdims=True)
    return chances


def _with_size(rows: Counts) -> Counts:
    return np.column_stack([rows, rows.sum(axis=1)])


class Draws:
    """Sets of cards. Every order of a set is as likely as any other: a ratio of falling factorials.

    In logarithms that ratio is a sum, so one matrix product gives it for every shoe and every set.
    """

    def __init__(self, sets: Counts) -> None:
        counts = _with_size(sets)
        factors = [(column, gone) for column, most in enumerate(counts.max(axis=0)) for gone in range(most)]
        self._column, self._gone = np.array(factors).T
        sign = np.where(self._column == len(CARD), -1.0, 1.0)
        self._powers = np.ascontiguousarray(((counts[:, self._column] > self._gone) * sign).T)

    def chances(self, shoes: Counts) -> Floats:
        """By shoe and set, the chance that the next cards are that set in one given order."""
        left = _with_size(shoes)[:, self._column] - self._gone
        logs: Floats = np.log(np.maximum(left, _NONE_LEFT)) @ self._powers
        return np.exp(logs, out=logs)
