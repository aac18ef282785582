"""Selects the rows whose sums, by player, are the figures of a leaderboard's period."""

from collections.abc import Collection
from typing import Any

from django.db.models import Case, QuerySet, When

from blackjack_api.values.times import to_datetime
from tables.models import ALL_TIME, DAY, Grade, Hand, PeriodStatistics, PlayerTally
from tables.play.store.totals import split_period

Period = tuple[int, int]  # in milliseconds; the end is not part of it
PlayerIds = Collection[int] | QuerySet[Any]


def only_of(players: PlayerIds | None, rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows if players is None else rows.filter(player__in=players)


def day_rows(start: int, end: int) -> QuerySet[PeriodStatistics]:
    """Select the sums of the UTC days that a period touches."""
    return PeriodStatistics.objects.filter(span=DAY, start__gte=start - start % DAY, start__lt=end)


def period_rows(period: Period | None, players: PlayerIds | None, *, of_skill: bool) -> list[QuerySet[Any]]:
    """Return queries that cover the period between them, without overlap, for these players or else for everyone.

    Their rows have `hands`, `won` and `net`; or with `of_skill`, `graded_hands`, `decisions` and `mistakes`.
    """
    if period is None:
        # All such sums start at 0. Saying so lets the database look up one player's row at one table.
        rows = PeriodStatistics.objects.filter(span=ALL_TIME, start=0) if of_skill else PlayerTally.objects.all()
        return [only_of(players, rows)]
    spans, ends = split_period(*period)
    sums = [_sums(*span, players, of_skill) for span in spans]
    return sums + [_single_rounds(*end, players, of_skill) for end in ends]


def _players_around(start: int, end: int, players: PlayerIds | None) -> PlayerIds:
    # Only whole days are indexed by time alone. Finer rows are found through the players who played on that day.
    return day_rows(start, end).values("player") if players is None else players


def _sums(span: int, start: int, end: int, players: PlayerIds | None, of_skill: bool) -> QuerySet[Any]:
    rows: QuerySet[Any] = PeriodStatistics.objects.filter(span=span, start__gte=start, start__lt=end)
    rows = only_of(players if span == DAY else _players_around(start, end, players), rows)
    return rows.filter(late=True) if of_skill else rows.exclude(hands=0, net=0)  # the other rows add nothing


def _single_rounds(start: int, end: int, players: PlayerIds | None, of_skill: bool) -> QuerySet[Any]:
    players = _players_around(start, end, players)
    if of_skill:
        return Grade.objects.filter(player__in=players, dealt_at__gte=start, dealt_at__lt=end)
    # `practice__in`, because SQLite would read `practice=False` as a bare column, which cannot use the index.
    wagers = Hand.objects.filter(player__in=players, practice__in=[False], net__isnull=False).exclude(outcome="void")
    return wagers.filter(dealt_at__gte=to_datetime(start), dealt_at__lt=to_datetime(end)).alias(
        hands=Case(When(kind="hand", then=1), default=0), won=Case(When(kind="hand", net__gt=0, then=1), default=0)
    )
