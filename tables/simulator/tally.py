"""The sums of a simulation. They are whole cents, so the order in which they are added makes no difference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import sqrt

from tables.simulator.table import BET


@dataclass
class Tally:
    """A hand is one player's opening bet in one round, with its doubles and splits."""

    nets: list[int]  # by seat
    rounds: int = 0
    round_squares: int = 0  # of what the whole table won in each round
    outcomes: Counter[int] = field(default_factory=Counter)  # hands, by what they won

    @classmethod
    def of(cls, rounds: Sequence[Sequence[int]]) -> "Tally":
        """From what each seat won in each round."""
        nets = [sum(column) for column in zip(*rounds, strict=True)]
        return cls(nets, len(rounds), sum(net * net for net in map(sum, rounds)), Counter(chain.from_iterable(rounds)))

    def add(self, other: "Tally") -> None:
        self.nets = [ours + theirs for ours, theirs in zip(self.nets, other.nets, strict=True)]
        self.rounds += other.rounds
        self.round_squares += other.round_squares
        self.outcomes.update(other.outcomes)

    @property
    def hands(self) -> int:
        return self.rounds * len(self.nets)

    @property
    def house_edge(self) -> float:
        """In percent of the opening bets."""
        return -100 * sum(self.nets) / (self.hands * BET)

    @property
    def standard_error(self) -> float | None:
        """Of the edge. Rounds are the samples: seats share the dealer's cards, so they win and lose together."""
        if self.rounds < 2:
            return None
        variance = (self.rounds * self.round_squares - sum(self.nets) ** 2) / (self.rounds * (self.rounds - 1))
        return 100 * sqrt(variance / self.rounds) / (len(self.nets) * BET)

    @property
    def standard_deviation(self) -> float:
        """Of one hand's result, in bets."""
        squares = sum(net * net * hands for net, hands in self.outcomes.items())
        return sqrt(self.hands * squares - sum(self.nets) ** 2) / (self.hands * BET)
