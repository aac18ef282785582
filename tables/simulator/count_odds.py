"""What a card count says about the cards that are left: how often each count comes, and the shoes behind it.

A count knows one thing about the unseen cards: how far their average tag lies from a full shoe's. That is the *shift*.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.draws import Counts, Floats
from tables.odds.rules import OddsRules
from tables.simulator.counts import is_balanced, true_count
from tables.simulator.plan import COUNT_LIMIT

# The shifts of the analysed shoes, in standard deviations of a card's tag. For Hi-Lo, 0.1 is a true count of 4.6.
_ANALYSED_SHIFTS = (-0.45, -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.45)
_SHIFT_STEPS, _DEPTHS = 181, 60
_SEEN_IN_A_ROUND = 4  # cards, on average, by the time of a lone player's decision
_RAREST_COUNT = 1e-7


class CountOdds(NamedTuple):
    counts: Counts  # in rising order
    shifts: Floats  # likewise
    chances: Floats  # [count, shift] -> the share of decisions that are made with both


def typical_shoes(rules: BlackjackRules, tags: Sequence[float]) -> list[Floats]:
    """Return shoes of full size with the likeliest mix of cards for each analysed shift, in fractions of a card."""
    full, values = np.array(OddsRules.of(rules).shoe), np.array(tags)
    shoes = (full * np.exp(shift * values / _deviation(full, values)) for shift in _ANALYSED_SHIFTS)
    # Sixty-fourths are exact in binary, so the calculator still finds the shoes that are equal.
    return [np.round(64 * shoe * full.sum() / shoe.sum()) / 64 for shoe in shoes]


def _deviation(shoe: Floats, tags: Floats) -> float:
    return float(np.sqrt(np.cov(tags, aweights=shoe, ddof=0)))


def shift_of(unseen: Floats | Counts, full: Floats, tags: Floats) -> Floats:
    shift: Floats = unseen @ tags / unseen.sum(axis=-1) - full @ tags / full.sum()
    return shift


def count_odds(rules: BlackjackRules, tags: Sequence[float], start_count: int) -> CountOdds:
    """Sum over the depths of the shoe. At each, the running count is taken to be normally distributed."""
    full, values = np.array(OddsRules.of(rules).shoe), np.array(tags)
    size, deviation, balanced = int(full.sum()), _deviation(full, values), is_balanced(tags, rules.deck())
    mean, step = full @ values / size, 0.5 * np.gcd.reduce((2 * values).astype(int))
    shifts = np.linspace(_ANALYSED_SHIFTS[0], _ANALYSED_SHIFTS[-1], _SHIFT_STEPS) * deviation
    chances = np.zeros((2 * COUNT_LIMIT + 1, len(shifts)))
    for seen in np.linspace(0, rules.penetration * size, _DEPTHS).round() + _SEEN_IN_A_ROUND:
        unseen, spread = size - seen, deviation * np.sqrt(seen * (size - seen) / (size - 1))
        reach = ceil(6 * spread / step)
        running = step * (round(seen * mean / step) + np.arange(-reach, reach + 1))
        density = np.exp(-0.5 * ((running - seen * mean) / spread) ** 2)
        counts = [true_count(each, unseen) for each in running] if balanced else np.floor(running + start_count)
        rows = np.clip(counts, -COUNT_LIMIT, COUNT_LIMIT).astype(int) + COUNT_LIMIT
        columns = np.interp((seen * mean - running) / unseen, shifts, range(len(shifts))).round().astype(int)
        np.add.at(chances, (rows, columns), density / density.sum() / _DEPTHS)
    rows = np.flatnonzero(chances.sum(axis=1) > _RAREST_COUNT)
    return CountOdds(rows - COUNT_LIMIT, shifts, chances[rows])
