"""How the players of a simulation count, bet and play."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

from tables.engine.cards import VALUE, count
from tables.engine.side_bets.insurance import INSURANCE
from tables.odds.strategy import LABELS, MOVES, Chart, Strategy

BET = 10_00  # one unit; every payout on it is whole cents, so nothing is rounded
COUNT_LIMIT = 1000  # a bet or a play may name any count from minus this to plus this
ANY_COUNT = -(10**9)  # below every count

Row = tuple[str, str]  # of a chart, such as ("hard", "16") or ("pairs", "T")
INSURANCE_ROW = (INSURANCE, "")


class IndexPlay(NamedTuple):
    """A departure from the chart that depends on the count, such as "stand on 16 against a ten from 0 up"."""

    row: Row
    up_card: str  # as a chart names it
    move: str
    threshold: int
    below: bool = False
    next_best: str = ""  # the best of the other moves, for a chart whose cell names only this one

    def holds_at(self, count_now: int) -> bool:
        return (count_now < self.threshold) == self.below

    def other_side(self, chart: Chart) -> list["IndexPlay"]:
        """Return the implied plays: by custom, an index for the chart's own move means the next best elsewhere.

        A cell's later moves are not its own: beside `DH`, "hit below 0" is about doubling, and says nothing of a
        hand that cannot double. An index for standing is never about surrender, so it looks past an `R`.
        """
        kind, row = self.row
        cell = chart[kind][row][self.up_card]
        own, *later = (MOVES[letter] for letter in (cell.replace("R", "") if self.move == "stand" else cell))
        if own != self.move:
            return []
        return [self._replace(move=move, below=not self.below) for move in later or [self.next_best] if move]


@dataclass(frozen=True)
class Plan:
    """How all the seats count and bet. They differ only in their strategies."""

    strategies: tuple[Strategy, ...] = ()  # for the seats in order, and then again from the first
    tags: tuple[int, ...] = ()  # empty if nobody counts
    start_count: int = 0  # the running count of a new shoe
    indices: tuple[IndexPlay, ...] = ()
    ramp: tuple[tuple[int, int], ...] = ()  # rising counts, each with the units that are bet from there up
    plays_from: int = ANY_COUNT
    side_stake: int = BET  # on each of the rules' side bets
    side_from: int = ANY_COUNT

    def for_seats(self, seats: int, otherwise: Chart) -> list[Strategy]:
        return list(islice(cycle(self.strategies or [Strategy(otherwise)]), seats))

    def units_at(self, count_now: int) -> int:
        """Return the units to bet at this count, or 0 to sit the round out."""
        if count_now < self.plays_from:
            return 0
        return next((units for start, units in reversed(self.ramp) if count_now >= start), 1)

    @property
    def bets_sides_from(self) -> int:
        return max(self.side_from, self.plays_from)

    def insures_at(self, count_now: int) -> bool:
        return any(play.row == INSURANCE_ROW and play.holds_at(count_now) for play in self.indices)

    def departures(
        self, by_chart: str, cards: Sequence[str], up_card: str, legal: Container[str], chart: Chart | None = None
    ) -> list[IndexPlay]:
        """Return the index plays that may replace the chart's move. The first that holds at the count is made.

        A play for a total does not undo a split, and one that says to stand does not undo a surrender: so
        "stand on 16" leaves both as players expect.
        """
        total, soft = count(cards)
        rows = [("pairs", LABELS[cards[0]])] if "split" in legal and VALUE[cards[0]] == VALUE[cards[1]] else []
        if by_chart != "split":
            rows.append(("soft" if soft else "hard", str(total)))
        plays = [
            play
            for row in rows
            for play in self.indices
            if play.row == row
            and play.up_card == LABELS[up_card]
            and play.move in legal
            and (play.move, by_chart) != ("stand", "surrender")
        ]
        opposites = (other for play in plays if chart and play.move == by_chart for other in play.other_side(chart))
        return plays + [other for other in opposites if other.move in legal]


def move_at(count_now: int, departures: Sequence[IndexPlay], by_chart: str) -> str:
    return next((play.move for play in departures if play.holds_at(count_now)), by_chart)
