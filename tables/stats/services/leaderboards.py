"""Ranks the leaderboards. A small one is ranked for each request, and a large one is cached for a minute."""

import threading
import time
from calendar import monthrange
from collections import OrderedDict
from collections.abc import Collection
from datetime import UTC, date, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, F, FloatField, OuterRef, QuerySet, Sum
from django.db.models.functions import Cast

from accounts.models import OFF_THE_PUBLIC_BOARD, Player
from tables.engine.variants import VARIANTS
from tables.models import ALL_TIME, DAY, PeriodStatistics, PlayerTally
from tables.stats.services.days import midnight

PERIODS = ("day", "week", "month", "all")
MEASURES = ("net", "hands", "win_rate", "accuracy")
LARGE = 10_000  # a board with more players than this is cached, however few hands they have
KEPT_SECONDS = 60
BOARDS_KEPT = 12  # one of 100,000 players takes 2.4 megabytes
_float = partial(Cast, output_field=FloatField())


def period_around(period: str, day: date) -> tuple[int, int] | None:
    if period == "all":
        return None
    first, length = {
        "day": (day, 1),
        "week": (day - timedelta(days=day.weekday()), 7),
        "month": (day.replace(day=1), monthrange(day.year, day.month)[1]),
    }[period]
    return midnight(first, UTC), midnight(first, UTC) + length * DAY


class Ranking(NamedTuple):
    """Holds the players from best to worst, with the newest first among ties. The columns are NumPy arrays."""

    made_at: float
    players: Any
    negated_scores: Any
    hands: Any

    @classmethod
    def of(cls, rows: list[tuple[int, float, int]]) -> "Ranking":
        import numpy  # here, so that a worker that never ranks a board or computes odds saves the memory

        columns = numpy.array(rows, [("player", "i8"), ("score", "f8"), ("hands", "i8")])
        return cls(time.monotonic(), columns["player"].copy(), -columns["score"], columns["hands"].copy())

    def with_at_least(self, hands: int) -> "Ranking":
        enough = self.hands >= hands
        return Ranking(self.made_at, self.players[enough], self.negated_scores[enough], self.hands[enough])

    def ranks(self, places: range) -> dict[int, int]:
        """Map the players at these places to their ranks."""
        ranks = self.negated_scores.searchsorted(self.negated_scores[places.start : places.stop]) + 1
        return dict(zip(self.players[places.start : places.stop].tolist(), ranks.tolist(), strict=True))

    def key(self, place: int) -> tuple[float, int]:
        return float(-self.negated_scores[place]), int(self.players[place])

    def place_after(self, score: float, player: int) -> int:
        low, high = (self.negated_scores.searchsorted(-score, side) for side in ("left", "right"))
        return int(low + (self.players[low:high] >= player).sum())

    def place_of(self, player: int) -> int | None:
        return next(map(int, (self.players == player).nonzero()[0]), None)


class Board(NamedTuple):
    tenant: int | None
    period: tuple[int, int] | None
    by: str
    table: str | None
    group: str | None

    def _rows(self, *, of_skill: bool) -> QuerySet[Any]:
        """Select the totals against the house only: where a player deals, friends could hand each other chips."""
        rows: QuerySet[Any]
        if self.period:
            rows = PeriodStatistics.objects.filter(span=DAY, start__gte=self.period[0], start__lt=self.period[1])
            rows = rows.filter(late=True) if of_skill else rows.exclude(hands=0, net=0)  # the other rows add nothing
        else:
            rows = PeriodStatistics.objects.filter(span=ALL_TIME) if of_skill else PlayerTally.objects.all()
        against_house = [name for name, variant in VARIANTS.items() if not variant.player_deals]
        return rows.filter(table__variant__in=against_house, **({"table": self.table} if self.table else {}))

    def _of_its_players(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if self.tenant is None:  # nearly everyone is on it, so the database is asked for those who are not
            return rows.exclude(Exists(Player.objects.filter(OFF_THE_PUBLIC_BOARD, pk=OuterRef("player"))))
        rows = rows.filter(player__app=self.tenant, player__is_bot=False, player__is_active=True)
        return rows.filter(player__app_groups__name=self.group) if self.group else rows

    def _rank(self) -> Ranking:
        of_skill = self.by == "accuracy"
        rows = self._of_its_players(self._rows(of_skill=of_skill)).values("player")
        rows = rows.annotate(played=Cast(Sum("graded_hands" if of_skill else "hands"), BigIntegerField()))
        rows = rows.filter(played__gt=0)
        if of_skill:
            rows = rows.alias(decided=Sum("decisions")).filter(decided__gt=0)
        scores = {
            "net": Sum("net"),
            "hands": Sum("hands"),
            "win_rate": _float(Sum("won")) / _float(Sum("hands")),
            "accuracy": _float(Sum(F("decisions") - F("mistakes"))) / _float(Sum("decisions")),
        }
        ranked = rows.annotate(score=_float(scores[self.by])).order_by("-score", "-player_id")
        return Ranking.of(list(ranked.values_list("player", "score", "played")))

    def ranking(self) -> Ranking:
        with _lock:
            kept = _kept.get(self)
        if kept and time.monotonic() - kept.made_at < KEPT_SECONDS:
            return kept
        ranking = self._rank()
        with _lock:
            _kept.pop(self, None)
            if len(ranking.players) > LARGE:
                _kept[self] = ranking
            if len(_kept) > BOARDS_KEPT:
                _kept.popitem(last=False)
        return ranking

    def figures(self, players: Collection[int]) -> dict[int, dict[str, Any]]:
        """Read the players' current figures, even if their ranks come from the cache."""

        def sums(names: tuple[str, ...], *, of_skill: bool) -> dict[int, dict[str, Any]]:
            own = self._rows(of_skill=of_skill).filter(player__in=players)
            rows = own.values_list("player").annotate(*(Sum(name) for name in names))
            return {row[0]: dict(zip(names, row[1:], strict=True)) for row in rows}

        skill, unknown = sums(("decisions", "mistakes"), of_skill=True), {"decisions": 0, "mistakes": 0}
        money = sums(("net", "hands", "won"), of_skill=False)
        return {player: figures | skill.get(player, unknown) for player, figures in money.items()}


_kept: OrderedDict[Board, Ranking] = OrderedDict()
_lock = threading.Lock()
