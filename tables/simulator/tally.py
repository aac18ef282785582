"""Adds up the results of a simulation's batches, in whole cents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.simulator.plan import BET, Plan
from tables.simulator.results import Results
from tables.simulator.trips import Trip

TRACED_ROUNDS = 200_000


class Sample(NamedTuple):
    """The count, sum and sum of squares of some amounts. They give the mean and its error, and can be merged."""

    size: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, amounts: NDArray[np.float64]) -> "Sample":
        return cls(amounts.size, int(amounts.sum()), int(np.vdot(amounts, amounts)))

    def joined(self, other: "Sample") -> "Sample":
        return Sample(self.size + other.size, self.total + other.total, self.squares + other.squares)

    @property
    def mean(self) -> float:
        return self.total / self.size

    @property
    def deviation(self) -> float:
        return sqrt(max(self.size * self.squares - self.total**2, 0)) / self.size

    @property
    def standard_error(self) -> float | None:
        if self.size < 2:
            return None
        return sqrt(max(self.size * self.squares - self.total**2, 0) / (self.size * (self.size - 1)) / self.size)


def _joined(ours: Sequence[Sample], theirs: Sequence[Sample]) -> list[Sample]:
    return [one.joined(other) for one, other in zip_longest(ours, theirs, fillvalue=Sample())]


def _summed(amounts: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """Sum over an axis, without a copy if its length is one, as it is for most tables' seats and boxes."""
    summed: NDArray[np.float64] = amounts.squeeze(axis) if amounts.shape[axis] == 1 else amounts.sum(axis)
    return summed


def _histogram(values: NDArray[Any]) -> Counter[int]:
    lowest = int(values.min(initial=0))
    frequencies = np.bincount(np.subtract(values.ravel(), lowest, dtype=np.intp))
    present = np.flatnonzero(frequencies)
    return Counter(dict(zip((present + lowest).tolist(), frequencies[present].tolist(), strict=True)))


@dataclass
class Tally:
    """The sums of some rounds. A hand is one opening bet with its doubles, splits and insurance, but no side bets.

    Standard errors are taken over rounds, since the seats share the dealer's cards and so win and lose together.
    """

    nets: list[int]  # [seat] -> what its hands won
    wagered: int = 0  # the sum of all seats' opening bets
    outcomes: Counter[int] = field(default_factory=Counter)  # cents won on a unit -> the number of hands
    by_hand: Sample = field(default_factory=Sample)  # what each hand won
    by_round: Sample = field(default_factory=Sample)  # what all the hands of each round won
    table_wins: Sample = field(default_factory=Sample)  # the same, including side bets
    seat_wins: list[Sample] = field(default_factory=list)  # [seat] -> its win in each round, including side bets
    side_bets: list[Sample] = field(default_factory=list)  # [side bet] -> stakes won in each round in which it was bet
    by_count: dict[int, Sample] = field(default_factory=dict)  # count -> each round's win on flat bets, even if sat out
    trace: list[int] = field(default_factory=list)  # what the first seat won in each of the first rounds
    trips: tuple[int, ...] = (0, 0, 0)  # as `Trip.outcomes` gives them

    @classmethod
    def of(cls, rounds: Sequence[Sequence[int]]) -> "Tally":
        """Build a tally from what each seat won in each round, on flat bets."""
        results = Results.blank(len(rounds), len(rounds[0]))
        results.box_nets[:, 0] = np.transpose(rounds)
        return cls.of_results(results, Plan())

    @classmethod
    def of_results(cls, results: Results, plan: Plan, traced_rounds: int = 0, trip: Trip | None = None) -> "Tally":
        seats, boxes, rounds = results.box_nets.shape
        tally, hands = cls([]), results.box_nets.astype(np.float64)
        units, played = rounds, results.box_nets
        if plan.tags:
            lowest = int(results.counts.min())
            bins = np.subtract(results.counts, lowest, dtype=np.intp)
            tally._group_by_count(bins, lowest, _summed(_summed(hands, 1), 0))
            units = sum(plan.units_at(count) * each.size for count, each in tally.by_count.items())
            if plan.ramp or lowest < plan.plays_from:
                counts = range(lowest, max(tally.by_count) + 1)
                hands *= np.array([plan.units_at(count) for count in counts], np.float64).take(bins)
            if lowest < plan.plays_from:
                played = played.compress(results.counts >= plan.plays_from, axis=2)
        tally.wagered, tally.outcomes = units * seats * boxes * BET, _histogram(played)
        tally.by_hand = Sample.of(hands)._replace(size=played.size)
        by_seat = _summed(hands, 1)
        tally.seat_wins = [Sample.of(each) for each in by_seat]
        tally.nets = [each.total for each in tally.seat_wins]
        tally.by_round = tally.table_wins = Sample.of(_summed(by_seat, 0))
        if len(results.side_nets):
            stakes, placed = results.side_nets.astype(np.float64), int((results.counts >= plan.bets_sides_from).sum())
            tally.side_bets = [Sample.of(each)._replace(size=placed) for each in _summed(stakes, 1)]
            by_seat = by_seat + plan.side_stake * _summed(stakes, 0)
            tally.seat_wins, tally.table_wins = [Sample.of(each) for each in by_seat], Sample.of(_summed(by_seat, 0))
        tally.trace = by_seat[0, :traced_rounds].astype(np.int64).tolist()
        tally.trips = trip.outcomes(by_seat) if trip else tally.trips
        return tally

    def _group_by_count(self, bins: NDArray[np.intp], lowest: int, nets: NDArray[np.float64]) -> None:
        sums = zip(*(np.bincount(bins, weights).tolist() for weights in (None, nets, nets * nets)), strict=True)
        self.by_count = {count: Sample(*map(int, each)) for count, each in enumerate(sums, lowest) if each[0]}

    def add(self, other: "Tally") -> None:
        self.nets = [ours + theirs for ours, theirs in zip(self.nets, other.nets, strict=True)]
        self.wagered += other.wagered
        self.outcomes.update(other.outcomes)
        self.by_hand = self.by_hand.joined(other.by_hand)
        self.by_round = self.by_round.joined(other.by_round)
        self.table_wins = self.table_wins.joined(other.table_wins)
        self.seat_wins = _joined(self.seat_wins, other.seat_wins)
        self.side_bets = _joined(self.side_bets, other.side_bets)
        for count, sample in other.by_count.items():
            self.by_count[count] = sample.joined(self.by_count.get(count, Sample()))
        self.trace += other.trace
        self.trips = tuple(map(sum, zip(self.trips, other.trips, strict=True)))

    @property
    def rounds(self) -> int:
        return self.by_round.size

    @property
    def hands(self) -> int:
        return self.by_hand.size

    @property
    def house_edge(self) -> float:
        """The players' loss, in percent of the opening bets."""
        return -100 * sum(self.nets) / self.wagered

    @property
    def standard_error(self) -> float | None:
        """The standard error of the house edge."""
        error = self.by_round.standard_error
        return None if error is None else 100 * error / (self.wagered / self.rounds)

    @property
    def standard_deviation(self) -> float:
        """The standard deviation of one hand's result, in units."""
        hands, total, squares = self.by_hand
        return sqrt(max(hands * squares - total**2, 0)) / (hands * BET)
