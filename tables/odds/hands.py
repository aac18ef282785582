"""Every hand that has not bust, whatever the order of its cards: about three thousand, each known by its index."""

from collections.abc import Iterable, Iterator

import numpy as np

from tables.odds.draws import ACE, Flags, Floats


def _hands(room: int, value: int = 1) -> Iterator[tuple[int, ...]]:
    if value > 10:
        yield ()
        return
    for held in range(room // value + 1):
        for rest in _hands(room - held * value, value + 1):
            yield (held, *rest)


def add_card(hand: tuple[int, ...], card: int) -> tuple[int, ...]:
    return (*hand[:card], hand[card] + 1, *hand[card + 1 :])


_INDEX = {hand: index for index, hand in enumerate(sorted(_hands(21), key=sum))}

COUNTS = np.array(list(_INDEX), dtype=np.int64)
SIZE = COUNTS.sum(axis=1)
_HARD_TOTAL = COUNTS @ np.arange(1, 11)
SOFT = (COUNTS[:, ACE] > 0) & (_HARD_TOTAL <= 11)
TOTAL = _HARD_TOTAL + 10 * SOFT
BY_SIZE = [np.flatnonzero(size == SIZE) for size in range(22)]

BUST = len(_INDEX)
AFTER = np.array([[_INDEX.get(add_card(hand, card), BUST) for card in range(10)] for hand in _INDEX])
# By first and second card.
DEALT = AFTER[AFTER[0]]


def index_of(cards: Iterable[int]) -> int:
    index = 0
    for card in cards:
        if (index := int(AFTER[index, card])) == BUST:
            break
    return index


def orders_reaching(starts: Floats, hits: Flags) -> Floats:
    """In how many orders each hand comes about, from the two-card `starts`, for a player who draws to `hits`."""
    orders = starts.copy()
    for hands in BY_SIZE[2:]:
        drawing = hands[hits[hands] & (orders[hands] > 0)]
        if not len(drawing):
            break
        orders += np.bincount(AFTER[drawing].ravel(), orders[drawing].repeat(10), BUST + 1)[:BUST]
    return orders
