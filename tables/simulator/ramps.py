"""Finds the bet ramp with the highest score, which is the squared win of a round over its variance."""

from collections.abc import Mapping

import numpy as np

from tables.simulator.tally import Sample

_CURVE_DEGREE, _SCALES = 3, 2000


def best_ramp(by_count: Mapping[int, Sample], spread: int, plays_from: int) -> tuple[tuple[int, int], ...]:
    """Return the steps of the best ramp from 1 to `spread` units, given what flat bets won at each count.

    The best bets are in proportion to each count's edge over its mean square, held between the limits. So only the
    scale has to be searched for.
    """
    counts = np.array(sorted(by_count))
    rounds, wins, squares = np.array([by_count[count] for count in counts], np.float64).T
    # A smooth curve through all counts keeps one count's luck out of the ramp.
    basis, weights = np.vander(counts / max(abs(counts).max(), 1), _CURVE_DEGREE + 1), np.sqrt(rounds)
    means = np.column_stack([wins, squares]) / rounds[:, None]
    edge, square = (basis @ np.linalg.lstsq(basis * weights[:, None], means * weights[:, None], rcond=None)[0]).T
    square = np.maximum(square, squares.sum() / rounds.sum() / 2 + 1)  # the curve may stray where rounds are few
    ideal, usual = edge / square, rounds.argmax()
    # The bets must never fall as the count rises. The curve is surest at the commonest count, so start from there.
    ideal[usual:], ideal[usual::-1] = np.maximum.accumulate(ideal[usual:]), np.minimum.accumulate(ideal[usual::-1])

    best = np.ones(len(counts))
    shares = rounds / rounds.sum() * (counts >= plays_from)
    if len(winning := ideal[(ideal > 0) & (shares > 0)]):
        scales = np.geomspace(1 / winning.max(), spread / winning.min(), _SCALES)
        bets = np.clip(np.outer(scales, ideal).round(), 1, spread)
        win = bets @ (shares * edge)
        best = bets[np.argmax(win / np.sqrt(bets**2 @ (shares * square)))]
    steps = np.flatnonzero(np.diff(best, prepend=1))
    return tuple((int(counts[step]), int(best[step])) for step in steps) or ((0, 1),)
