"""Numbers every hand that has not bust, ignoring the order of its cards. The arrays are indexed by that number."""

from collections.abc import Iterable, Iterator

import numpy as np

from tables.odds.draws import ACE, PLACES, Counts, Flags, Floats


def _hands(room: int, value: int = 1) -> Iterator[tuple[int, ...]]:
    if value > 10:
        yield ()
        return
    for held in range(room // value + 1):
        for rest in _hands(room - held * value, value + 1):
            yield (held, *rest)


COUNTS = np.array(sorted(_hands(21), key=sum), dtype=np.int64)  # [hand, value] -> cards of that value
SIZE = COUNTS.sum(axis=1)
_HARD_TOTAL = COUNTS @ np.arange(1, 11)
SOFT = (COUNTS[:, ACE] > 0) & (_HARD_TOTAL <= 11)
TOTAL = _HARD_TOTAL + 10 * SOFT
BY_SIZE = [np.flatnonzero(size == SIZE) for size in range(22)]  # [number of cards] -> the hands of that size

BUST = len(COUNTS)  # the number that stands for every hand over 21
_BY_CODE = {code: index for index, code in enumerate((COUNTS @ PLACES).tolist())}
# [hand, value drawn] -> the hand that results
AFTER = np.array([[_BY_CODE.get(code + place, BUST) for code in _BY_CODE] for place in PLACES.tolist()]).T.copy()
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
