"""Numbers every hand that has not bust, ignoring the order of its cards. The arrays are indexed by that number."""

from collections.abc import Iterable

import numpy as np

from tables.odds.draws import ACE, PLACES, Counts, Flags, Floats


def _every_hand() -> Counts:
    hands = np.zeros((1, 10), dtype=np.int64)
    for card in range(10):
        copies = (21 - hands @ np.arange(1, 11)) // (card + 1) + 1
        hands = hands.repeat(copies, axis=0)
        hands[:, card] = np.arange(len(hands)) - (copies.cumsum() - copies).repeat(copies)
    by_size: Counts = hands[hands.sum(axis=1).argsort(kind="stable")]
    return by_size


COUNTS = _every_hand()  # [hand, value] -> cards of that value
SIZE = COUNTS.sum(axis=1)
_HARD_TOTAL = COUNTS @ np.arange(1, 11)
SOFT = (COUNTS[:, ACE] > 0) & (_HARD_TOTAL <= 11)
TOTAL = _HARD_TOTAL + 10 * SOFT
BY_SIZE = [np.flatnonzero(size == SIZE) for size in range(22)]  # [number of cards] -> the hands of that size

BUST = len(COUNTS)  # the number that stands for every hand over 21
_CODES = COUNTS @ PLACES
_BY_CODE = _CODES.argsort()
_NEAREST = _BY_CODE.take(_CODES.searchsorted(_CODES[:, None] + PLACES, sorter=_BY_CODE), mode="clip")
AFTER = np.where(_HARD_TOTAL[:, None] + np.arange(1, 11) <= 21, _NEAREST, BUST)  # [hand, value drawn] -> the new hand
DEALT = AFTER[AFTER[0]]  # [first value, second value] -> the hand that they make


def hand_number(cards: Iterable[int]) -> int:
    index = 0
    for card in cards:
        if (index := int(AFTER[index, card])) == BUST:
            break
    return index


def orders_after_draw(orders: Floats, hands: Counts) -> Floats:
    """Count the orders of cards that lead to each hand when each of `hands` takes one more card."""
    return np.bincount(AFTER[hands].ravel(), orders[hands].repeat(10), BUST + 1)[:BUST].astype(np.float64, copy=False)


def orders_reaching(starts: Floats, hits: Flags) -> Floats:
    """Count the orders of cards that lead to each hand from the two-card `starts`, if the hands in `hits` draw."""
    orders = starts.copy()
    for hands in BY_SIZE[2:]:
        drawing = hands[hits[hands] & (orders[hands] > 0)]
        if not len(drawing):
            break
        orders += orders_after_draw(orders, drawing)
    return orders
