"""The chances of a trip: a fixed number of rounds with one bankroll, which ends early if that is lost."""

from math import erfc, exp, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from tables.odds.draws import Floats
from tables.simulator.plan import BET

MIN_TRIPS = 1000  # with fewer played, the formula is closer to the truth than their count is
# A loss overshoots the end of a bankroll. To a smooth walk, that is as if the bankroll were larger by so many
# deviations of a step (David Siegmund's correction).
_OVERSHOOT = 0.5826


class Trip(NamedTuple):
    rounds: int
    bankroll: int  # in units

    def outcomes(self, wins: Floats) -> tuple[int, int, int]:
        """Cut [seat, round] -> cents won into trips. Return how many there are, are ruined, and end ahead."""
        whole = wins.shape[1] // self.rounds * self.rounds
        if not whole:
            return 0, 0, 0
        paths = wins[:, :whole].reshape(-1, self.rounds).cumsum(axis=1)
        ruined = paths.min(axis=1) <= -self.bankroll * BET
        return len(paths), int(ruined.sum()), int(np.sum(~ruined & (paths[:, -1] > 0)))

    def by_formula(self, win: float, deviation: float) -> tuple[float, float]:
        """Return the chances of ruin and of ending ahead for a Brownian motion, given a round's figures in units."""
        if not deviation:
            return float(win * self.rounds <= -self.bankroll), float(win > 0)
        depth, drift, spread = self.bankroll + _OVERSHOOT * deviation, win * self.rounds, deviation * sqrt(self.rounds)

        def ruined_but_ending_above(level: float) -> float:  # by the reflection principle
            return exp(-2 * win * depth / deviation**2 + _log_normal_cdf((drift - 2 * depth - level) / spread))

        ruin = exp(_log_normal_cdf((-depth - drift) / spread)) + ruined_but_ending_above(-depth)
        return min(ruin, 1.0), max(exp(_log_normal_cdf(drift / spread)) - ruined_but_ending_above(0), 0.0)


def _log_normal_cdf(x: float) -> float:
    """Far in the lower tail, where the chance itself would underflow, this is its asymptote."""
    return log(erfc(-x / sqrt(2)) / 2) if x > -30 else -x * x / 2 - log(-x * sqrt(2 * pi))
