"""Ranks and prizes at the end of a tournament."""

from collections import Counter
from collections.abc import Iterable, Sequence


def ranks_of(scores: Iterable[object]) -> list[int]:
    """Rank scores that are sorted from the best. Equal ones share a rank, and the ranks after it are skipped."""
    first_place: dict[object, int] = {}
    return [first_place.setdefault(score, place) for place, score in enumerate(scores, 1)]


def share_out(pool: int, percentages: Sequence[int], ranks: Sequence[int], unit: int = 1) -> list[int]:
    """Return the prize for each of these sorted ranks. The prizes are multiples of `unit`, and add up to the pool.

    Those who tie share the places that they fill. First place gets all that is left, including the odd cents.
    """
    sharing, each = Counter(ranks), {}
    for rank in sharing.keys() - {1}:
        together = pool * sum(percentages[rank - 1 : rank - 1 + sharing[rank]])
        each[rank] = together // (100 * sharing[rank] * unit) * unit
    rest = pool - sum(prize * sharing[rank] for rank, prize in each.items())
    each[1] = rest // (sharing[1] * unit) * unit
    prizes = [each[rank] for rank in ranks]
    prizes[0] += pool - sum(prizes)
    return prizes
