"""Ranks the leaderboards. A small one is ranked for each request, and a large one is cached for a minute."""

import threading
import time
from calendar import monthrange
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Collection
from datetime import date, timedelta, tzinfo
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, F, OuterRef, QuerySet, Sum, Value
from django.db.models.functions import Cast

from accounts.models import OFF_THE_PUBLIC_BOARD, Account, GroupMember, Player, Season
from blackjack_api.values.times import to_datetime, to_milliseconds
from tables.engine.variants import VARIANTS
from tables.models import DAY, Seat
from tables.models.policies import AT_LEDGER_TABLE
from tables.play.store.totals import END_OF_TIME
from tables.stats.services.board_rows import Period, PlayerIds, day_rows, only_of, period_rows
from tables.stats.services.days import midnight

PERIODS = ("day", "week", "month", "season", "all")
# For each measure of play: the column that counts hands, the score, and what divides the score if it is a rate.
_COLUMNS = {
    "net": ("hands", F("net"), None),
    "hands": ("hands", F("hands"), None),
    "win_rate": ("hands", F("won"), F("hands")),
    "accuracy": ("graded_hands", F("decisions") - F("mistakes"), F("decisions")),
}
MEASURES = (*_COLUMNS, "worth")
RATES = ("win_rate", "accuracy")
LARGE = 10_000  # a board with more players than this is cached, however few hands they have
LONG_PERIOD = 32 * DAY  # longer than any month
MANY_ROWS = 50_000  # a long period with more daily sums than this is cached too
KEPT_SECONDS = 60
BOARDS_KEPT = 12  # one of 100,000 players takes 2.4 megabytes


def period_around(period: str, day: date, zone: tzinfo) -> Period | None:
    if period == "all":
        return None
    first, length = {
        "day": (day, 1),
        "week": (day - timedelta(days=day.weekday()), 7),
        "month": (day.replace(day=1), monthrange(day.year, day.month)[1]),
    }[period]
    if first.year > 5000:  # no hand is that late, and the end of the period might be no date
        return END_OF_TIME, END_OF_TIME
    return midnight(first, zone), midnight(first + timedelta(days=length), zone)


def season_on(tenant: int | None, day: date | None, zone: tzinfo) -> Season | None:
    """Return the tenant's season that ran at the end of a day, or without a day the running one."""
    seasons = Season.objects.filter(app=tenant).defer("waiting")
    if day and day.year <= 5000:  # no season starts later, and the next day might be no date
        seasons = seasons.filter(started_at__lt=to_datetime(midnight(day + timedelta(days=1), zone)))
    return seasons.order_by("pk").last()


def period_of(season: Season | None) -> Period:
    if season is None:
        return END_OF_TIME, END_OF_TIME
    return to_milliseconds(season.started_at), to_milliseconds(season.ended_at) if season.ended_at else END_OF_TIME


def _sums_by_player(rows: QuerySet[Any], *columns: Any) -> QuerySet[Any]:
    """Select each player's id, and their sum of each column. A column that is None gives 0."""
    sums = (Value(0) if column is None else Sum(column) for column in columns)
    named = {f"sum_{place}": Cast(each, BigIntegerField()) for place, each in enumerate(sums)}
    summed: QuerySet[Any] = rows.values("player").annotate(**named).values_list("player", *named)
    return summed


def _read_together(queries: list[QuerySet[Any]]) -> list[Any]:
    """Run the queries as one statement, so that money on its way between a bankroll and a seat is seen exactly once."""
    return list(queries[0].union(*queries[1:], all=True)) if queries else []


class Ranking(NamedTuple):
    """Holds the players from best to worst, with the newest first among ties. The columns are NumPy arrays."""

    made_at: float
    players: Any
    negated_scores: Any
    hands: Any

    @classmethod
    def of(cls, rows: list[tuple[int, int, int, int]], by: str) -> "Ranking":
        """Rank rows of a player, their hands, their score and its divisor. A player's several rows are added up."""
        import numpy  # here, so that a worker that never ranks a board or computes odds saves the memory

        ids, *columns = numpy.array(rows, "i8").reshape(-1, 4).T
        players, places = numpy.unique(ids, return_inverse=True)
        hands, scores, divisors = (numpy.bincount(places, column) for column in columns)
        is_ranked = (hands > 0) | (by == "worth")
        if by in RATES:
            is_ranked &= divisors > 0
            scores = scores / divisors.clip(1)
        order = numpy.lexsort((-players, -scores))
        order = order[is_ranked[order]]
        return cls(time.monotonic(), players[order], -scores[order], hands[order])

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
    period: Period | None
    by: str
    table: str | None
    group: str | None

    @property
    def _candidates(self) -> PlayerIds | None:
        """The members of groups with this name. Starting from them, the database need not read all of the app's."""
        return GroupMember.objects.filter(name=self.group).values("player") if self.group else None

    def _rows(self, players: PlayerIds | None, *, of_skill: bool) -> list[QuerySet[Any]]:
        """Select the totals against the house only. In other games and tournaments, friends could hand over chips."""
        against_house = [name for name, variant in VARIANTS.items() if not variant.player_deals]
        where = {"table__variant__in": against_house, "table__tournament": None} | (
            {"table": self.table} if self.table else {}
        )
        covering = period_rows(self.period, players, of_skill=of_skill)
        return [self._of_its_players(rows.filter(**where)) for rows in covering]

    def _holdings(self, players: PlayerIds | None) -> list[tuple[QuerySet[Any], Any]]:
        """Return the rows that make up the players' worth, each with the column that has the amount."""
        bankrolls, seats = Account.objects.filter(player__isnull=False), Seat.objects.filter(AT_LEDGER_TABLE)
        holdings = (bankrolls, F("balance")), (seats, F("stake") + F("bet"))
        return [(self._of_its_players(only_of(players, rows)), amount) for rows, amount in holdings]

    def _of_its_players(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if self.tenant is None:  # nearly everyone is on it, so the database is asked for those who are not
            return rows.exclude(Exists(Player.objects.filter(OFF_THE_PUBLIC_BOARD, pk=OuterRef("player"))))
        is_ranked = {"player__app": self.tenant, "player__is_bot": False, "player__is_active": True}
        if not self.group:
            return rows.filter(**is_ranked)
        # Not a join, which SQLite would start from all of the app's players.
        return rows.filter(Exists(GroupMember.objects.filter(player=OuterRef("player"), name=self.group, **is_ranked)))

    def _rank(self) -> Ranking:
        played = self._rows(self._candidates, of_skill=self.by == "accuracy")
        if self.by == "worth":
            queries = [_sums_by_player(rows, None, amount, None) for rows, amount in self._holdings(self._candidates)]
            queries += [_sums_by_player(rows, "hands", None, None) for rows in played]
        else:
            queries = [_sums_by_player(rows, *_COLUMNS[self.by]) for rows in played]
        return Ranking.of(_read_together(queries), self.by)

    def _is_costly(self) -> bool:
        if self.period is None or self.period[1] - self.period[0] <= LONG_PERIOD:
            return False
        rows = only_of(self._candidates, day_rows(*self.period))
        return (self._of_its_players(rows) if self.tenant else rows)[MANY_ROWS:].exists()

    def ranking(self, before_costly_work: Callable[[], None]) -> Ranking:
        """Return the ranks. A caller can name any number of long periods, so `before_costly_work` may refuse one."""
        with _lock:
            kept = _kept.get(self)
        if kept and time.monotonic() - kept.made_at < KEPT_SECONDS:
            return kept
        if is_costly := self._is_costly():
            before_costly_work()
        ranking = self._rank()
        with _lock:
            _kept.pop(self, None)
            if is_costly or len(ranking.players) > LARGE:
                _kept[self] = ranking
            if len(_kept) > BOARDS_KEPT:
                _kept.popitem(last=False)
        return ranking

    def figures(self, players: Collection[int]) -> dict[int, Counter[str]]:
        """Read the current figures of those players who still belong on the board, even if its ranks are cached."""
        figures: defaultdict[int, Counter[str]] = defaultdict(Counter)

        def add(names: tuple[str, ...], queries: list[QuerySet[Any]]) -> None:
            for player, *sums in _read_together(queries):
                figures[player].update(dict(zip(names, sums, strict=True)))

        for names, of_skill in ((("net", "hands", "won"), False), (("decisions", "mistakes"), True)):
            add(names, [_sums_by_player(rows, *names) for rows in self._rows(players, of_skill=of_skill)])
        if self.by == "worth":
            add(("worth",), [_sums_by_player(rows, amount) for rows, amount in self._holdings(players)])
        return dict(figures)


_kept: OrderedDict[Board, Ranking] = OrderedDict()
_lock = threading.Lock()
