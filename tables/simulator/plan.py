"""How the players of a simulation count, bet and play."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

from tables.engine.cards import VALUE, count
from tables.engine.side_bets.insurance import INSURANCE
from tables.odds.strategy import BY_HOLE_CARD, LABELS, MOVES, Chart, Strategy

BET = 10_00  # one unit; every payout on it is whole cents, so nothing is rounded
COUNT_LIMIT = 1000  # the largest count, plus or minus, that a bet ramp or an index play may name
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
    hole_card: str = ""  # where that lies face up; if empty, the play is for any

    @property
    def dealer(self) -> str:
        return f"{self.up_card}-{self.hole_card}" if self.hole_card else self.up_card

    @property
    def hand(self) -> str:
        kind, label = self.row
        if kind == "pairs":
            return f"{label}-{label}"
        if kind == "soft":
            return f"A{int(label) - 11}" if 13 <= int(label) <= 20 else f"soft {label}"
        return label or INSURANCE

    @property
    def line(self) -> str:
        """The play as a line of an index file, such as `16,T,stand,>=0`."""
        return f"{self.hand},{self.dealer},{self.move},{'<' if self.below else '>='}{self.threshold}"

    @property
    def sentence(self) -> str:
        """The play for people to read, such as "16 against T: stand at 0 or more"."""
        counts = f"below {self.threshold}" if self.below else f"at {self.threshold} or more"
        case = "Insurance" if self.row == INSURANCE_ROW else f"{self.hand} against {self.dealer}"
        return f"{case}: {self.move} {counts}"

    def is_against(self, shown: Sequence[str]) -> bool:
        """Return whether the play is for these cards of the dealer's. Two that it names may lie in either order."""
        labels = [LABELS[card] for card in shown]
        return sorted(labels) == sorted((self.up_card, self.hole_card)) if self.hole_card else labels[0] == self.up_card

    def holds_at(self, count_now: int) -> bool:
        return (count_now < self.threshold) == self.below

    def implied_plays(self, strategy: Strategy) -> list["IndexPlay"]:
        """If this play repeats the chart's first move, return the plays implied for the other side of its threshold.

        With the cell `DH`, "double from 1 up" implies "hit below 1". A play for a fallback move, such as "hit below 0",
        implies nothing. A play that says to stand ignores the cell's `R`, since it is never compared with surrender.
        """
        kind, row = self.row
        chart = strategy.charts.get(BY_HOLE_CARD.format(self.hole_card), strategy.chart)
        cell = chart[kind][row][self.up_card]
        first, *fallbacks = (MOVES[letter] for letter in (cell.replace("R", "") if self.move == "stand" else cell))
        if first != self.move:
            return []
        return [self._replace(move=move, below=not self.below) for move in fallbacks or [self.next_best] if move]


@dataclass(frozen=True)
class Plan:
    """How all the seats count and bet. They differ only in their strategies."""

    strategies: tuple[Strategy, ...] = ()  # for the seats in order, and then again from the first
    tags: tuple[float, ...] = ()  # whole or halves; empty if nobody counts
    start_count: int = 0  # the running count of a new shoe
    indices: tuple[IndexPlay, ...] = ()
    ramp: tuple[tuple[int, int], ...] = ()  # (count, units to bet from that count up), in rising order
    plays_from: int = ANY_COUNT  # below this count, the players sit out
    side_stake: int = BET  # on each of the rules' side bets
    side_from: int = ANY_COUNT  # below this count, they place no side bets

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
        self, chart_move: str, cards: Sequence[str], shown: Sequence[str], legal: Container[str], strategy: Strategy
    ) -> list[IndexPlay]:
        """Return the index plays that may replace the chart's move. The first that applies at the count wins.

        A play for a total does not undo a split, and one that says to stand does not undo a surrender: so
        "stand on 16" leaves both as players expect.
        """
        rows = rows_of(cards, legal)[: 1 if chart_move == "split" else None]
        plays = [
            play
            for row in rows
            for play in self.indices
            if play.row == row
            and play.is_against(shown)
            and play.move in legal
            and (play.move, chart_move) != ("stand", "surrender")
        ]
        implied = (each for play in plays if play.move == chart_move for each in play.implied_plays(strategy))
        return plays + [each for each in implied if each.move in legal]


def rows_of(cards: Sequence[str], legal: Container[str]) -> list[Row]:
    """Return the rows of a chart that a hand is in: its pair's if it may be split, and then its total's."""
    total, soft = count(cards)
    pair = [("pairs", LABELS[cards[0]])] if "split" in legal and VALUE[cards[0]] == VALUE[cards[1]] else []
    return [*pair, ("soft" if soft else "hard", str(total))]


def move_at(count_now: int, departures: Sequence[IndexPlay], chart_move: str) -> str:
    return next((play.move for play in departures if play.holds_at(count_now)), chart_move)
