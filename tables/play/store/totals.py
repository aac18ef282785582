"""Computes a player's totals over any period.

Whole days and quarter hours are read from `PeriodStatistics`. The minutes left at each end are summed hand by hand.
"""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum

from blackjack_api.values.times import to_datetime
from tables.models import ALL_TIME, DAY, QUARTER_HOUR, Grade, Hand, PeriodStatistics, PlayerTally
from tables.play.store.tallies import PLAYER_SUMS, counts

SKILL_COUNTS = ("graded_hands", "graded_net", "decisions", "mistakes")
SKILL = (*SKILL_COUNTS, "expected_net", "mistakes_cost")
END_OF_TIME = 2**47  # later than any hand, and still a date


class Luck(NamedTuple):
    """A result split into rounded cents that add up: the graded net is `expected_net - mistakes_cost + luck`."""

    expected_net: int
    mistakes_cost: int
    luck: int

    @classmethod
    def of(cls, net: int, expected_net: float, mistakes_cost: float) -> "Luck":
        expected, cost = round(expected_net), round(mistakes_cost)
        return cls(expected, cost, net - expected + cost)


def add_up(rows: QuerySet[Any], names: tuple[str, ...]) -> dict[str, Any]:
    sums = rows.aggregate(**{f"sum_{name}": Sum(name) for name in names})
    return {name: sums[f"sum_{name}"] or 0 for name in names}


def _whole_spans(span: int, start: int, end: int) -> tuple[int, int]:
    """Return the start and end of the part of a period that whole spans fill."""
    first, last = -(-start // span) * span, end // span * span
    return (first, last) if first < last else (end, end)


def split_period(start: int, end: int) -> tuple[list[tuple[int, int, int]], list[tuple[int, int]]]:
    """Return the runs of whole spans in a period, each as its span, start and end; and the ends that are left over."""
    first, last = _whole_spans(QUARTER_HOUR, start, end)
    first_day, last_day = _whole_spans(DAY, first, last)
    runs = (QUARTER_HOUR, first, first_day), (DAY, first_day, last_day), (QUARTER_HOUR, last_day, last)
    ends = (start, first), (last, end)
    return [(span, a, b) for span, a, b in runs if a < b], [(a, b) for a, b in ends if a < b != END_OF_TIME]


def totals(player: int, start: int = 0, end: int = END_OF_TIME, table: str | None = None) -> Counter[str]:
    """Sum the player's hands that were dealt from `start` until just before `end`."""
    filters: dict[str, Any] = {"player": player} | ({"table": table} if table else {})
    start, end = max(start, 0), min(max(end, 0), END_OF_TIME)
    if (start, end) == (0, END_OF_TIME):
        skill = add_up(PeriodStatistics.objects.filter(span=ALL_TIME, start=0, **filters), SKILL)
        return Counter(add_up(PlayerTally.objects.filter(**filters), PLAYER_SUMS) | skill)
    runs, edges = split_period(start, end)
    # Each branch of the OR repeats the player filter, so that the database can run it as one index range scan.
    spans = _any_of([Q(span=span, start__gte=a, start__lt=b, **filters) for span, a, b in runs])
    sums = Counter(add_up(PeriodStatistics.objects.filter(spans), (*PLAYER_SUMS, *SKILL)))
    grades = Grade.objects.filter(_any_of([Q(dealt_at__gte=a, dealt_at__lt=b, **filters) for a, b in edges]))
    sums.update(add_up(grades, SKILL))
    filters["practice__in"] = [False]  # `practice=False` becomes NOT practice, for which SQLite uses no index
    dealt = [Q(dealt_at__gte=to_datetime(a), dealt_at__lt=to_datetime(b), **filters) for a, b in edges]
    for hand in Hand.objects.filter(_any_of(dealt)).values_list("kind", "status", "outcome", "bet", "net"):
        sums.update(counts(*hand))
    return sums


def _any_of(conditions: list[Q]) -> Q:
    return Q(Q(pk__in=[]), *conditions, _connector=Q.OR)
