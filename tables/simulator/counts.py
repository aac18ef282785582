"""Card counting: the tags of the well-known systems, and the count that a player bets by. It needs no NumPy.

A shoe rich in tens and aces favours the player. A counter adds up a tag for each card seen; the higher that running
count, the richer the rest of the shoe. A system is balanced if the tags of a whole deck add up to zero.
"""

from collections.abc import Iterable, Sequence

from tables.engine.cards import VALUE

# Ace first, then two to ten. The manual's page on the simulator credits their authors.
COUNTS: dict[str, tuple[float, ...]] = {
    "hi-lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-2": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-2": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}


def running_count(tags: Sequence[float], cards: Iterable[str]) -> float:
    return sum(tags[VALUE[card] - 1] for card in cards)


def is_balanced(tags: Sequence[float], deck: Iterable[str]) -> bool:
    return running_count(tags, deck) == 0


def count_kind(tags: Sequence[float], deck: Iterable[str]) -> str:
    """Return which count the players use. An unbalanced one drifts as the shoe is dealt, so it is not divided."""
    return "true" if is_balanced(tags, deck) else "running"


def true_count(running: float, unseen: int) -> int:
    """Return the running count for each 52 unseen cards of the shoe, rounded down."""
    return int(52 * running // max(unseen, 1))
