"""The endpoints for a player's statistics: their totals, their days, and their mistakes by strategy-chart cell."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.ledger.api import statements
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, next_url, page_of, read_cursor
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.times import to_milliseconds
from tables.models import DecisionStatistics
from tables.play.store.totals import END_OF_TIME, Luck, totals
from tables.stats.services import days


class Stats(Struct):
    """Insurance counts in `wagered` and `net`, dealing only in `net`. Void and practice hands count nowhere.

    `net` is `expected_net - mistakes_cost + luck + ungraded_net`. Hands of games without odds are ungraded, and so
    are the newest for a few seconds. If all your hands are ungraded, the graded figures are null.
    """

    hands: int
    won: int
    lost: int
    pushed: int
    blackjacks: int
    wagered: Money
    net: Money
    decisions: int | None = None
    mistakes: int | None = None
    accuracy: Annotated[float | None, Meta(description="The share of decisions that were best, from 0 to 1.")] = None
    expected_net: Money | None = None
    mistakes_cost: Money | None = None
    luck: Money | None = None
    ungraded_hands: int = 0
    ungraded_net: Money = "0.00"


def accuracy_of(sums: Any) -> float | None:
    return round(1 - sums["mistakes"] / sums["decisions"], 6) if sums["decisions"] else None


def stats_of(player: int, start: int = 0, end: int = END_OF_TIME, table: str | None = None) -> Stats:
    sums = totals(player, start, end, table)
    results = sums["hands"], sums["won"], sums["lost"], sums["pushed"], sums["blackjacks"]
    stats = Stats(*results, format_money(sums["wagered"]), format_money(sums["net"]))
    stats.ungraded_hands = sums["hands"] - sums["graded_hands"]
    stats.ungraded_net = format_money(sums["net"] - sums["graded_net"])
    if sums["graded_hands"] or not (sums["hands"] or sums["net"]):
        luck = Luck.of(sums["graded_net"], sums["expected_net"], sums["mistakes_cost"])
        stats.decisions, stats.mistakes, stats.accuracy = sums["decisions"], sums["mistakes"], accuracy_of(sums)
        stats.expected_net, stats.mistakes_cost, stats.luck = map(format_money, luck)
    return stats


class MyStatsEndpoint(Endpoint):
    @operation(
        "get_my_stats", "See your totals and your luck", query=statements.StatementFilterSerializer, response=Stats
    )
    def get(self, context: RequestContext) -> Stats:
        since, until = statements.read_period(context.data)
        period = to_milliseconds(since) if since else 0, to_milliseconds(until) + 1 if until else END_OF_TIME
        return stats_of(context.user.pk, *period, statements.read_table_id(context))


class MyDay(Struct):
    """`worth` is your bankroll and chips in play at the day's end. A hand counts on the day of its deal.

    `opening_worth` is the same at the day's start, or on your first day the starting bankroll.
    """

    date: Annotated[str, Meta(extra_json_schema={"format": "date"})]
    hands: int
    wagered: Money
    net: Money
    worth: Money
    expected_net: Money | UnsetType = UNSET
    mistakes_cost: Money | UnsetType = UNSET
    opening_worth: Money | UnsetType = UNSET


def _my_day(day: days.Day) -> MyDay:
    money = (format_money(round(day.sums[name])) for name in ("wagered", "net", "expected_net", "mistakes_cost"))
    wagered, net, expected, cost = money
    worth, opening = format_money(day.worth), format_money(day.opening_worth)
    return MyDay(day.date.isoformat(), day.sums["hands"], wagered, net, worth, expected, cost, opening)


def _read_days(context: RequestContext, before: date | None, limit: int) -> tuple[list[MyDay], date | None]:
    zone = context.data.get("tz") or context.data.get("spreadsheet", UTC)
    start, end = days.bounds(*statements.read_period(context.data | {"tz": zone}), zone)
    end = min(end, days.midnight(before, zone)) if before else end
    found, more = days.read_days(context.user.pk, zone, start, end, limit)
    return list(map(_my_day, found)), more


def every_day(context: RequestContext) -> Iterator[list[MyDay]]:
    """Return every page of days. The first is read at once, so that a bad period fails before the download starts."""

    def pages(found: list[MyDay], before: date | None) -> Iterator[list[MyDay]]:
        yield found
        while before:
            found, before = _read_days(context, before, MAX_PAGE_SIZE)
            yield found

    return pages(*_read_days(context, None, MAX_PAGE_SIZE))


class MyDaysEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy")

    @operation("list_my_days", "List your days", query=statements.PeriodPageSerializer, response=page_of(MyDay))
    def get(self, context: RequestContext) -> object:
        """A day is listed if you played on it, or if your worth changed in another way."""
        if context.data.get("format") == "csv":
            return statements.Sheet(MyDay, context.data).response("days.csv", every_day(context))
        before = read_cursor(context.data["cursor"], [date])[0] if "cursor" in context.data else None
        found, more = _read_days(context, before, context.data.get("limit", DEFAULT_PAGE_SIZE))
        return {"results": found, "next": next_url(context, [more]) if more else None}


class MyDaysDownloadEndpoint(Endpoint):
    @statements.download_operation("download_my_days", "Download your days as CSV", statements.PeriodDownloadSerializer)
    def get(self, context: RequestContext) -> object:
        return statements.Sheet(MyDay, context.data).response("days.csv", every_day(context))


class Mistake(Struct):
    """One wrong move in one cell of the chart. `kind` is hard, soft, pairs or insurance, and `row` as the chart has it.

    `met` is how often you had to decide in that cell at all.
    """

    kind: str
    row: str
    up_card: str
    played: str
    best: str
    times: int
    met: int
    cost: Money


class Mistakes(Struct):
    results: list[Mistake]


class MistakesQuerySerializer(fields.InputSerializer):
    limit = fields.integer(f"How many; {DEFAULT_PAGE_SIZE} unless given.", 1, MAX_PAGE_SIZE)


def mistakes_of(player: int) -> list[Mistake]:
    decisions = DecisionStatistics.objects.filter(player=player).order_by("-cost")
    rows: Any = decisions.values_list("kind", "row", "up_card", "played", "best", "times", "cost", named=True)
    met: Counter[tuple[str, ...]] = Counter()  # by the cell of the chart, which is the first three columns
    for row in rows:
        met[row[:3]] += row.times
    return [
        Mistake(**row._asdict() | {"met": met[row[:3]], "cost": format_money(round(row.cost))})
        for row in rows
        if row.cost
    ]


class MyMistakesEndpoint(Endpoint):
    @operation("list_my_mistakes", "List your costliest mistakes", query=MistakesQuerySerializer, response=Mistakes)
    def get(self, context: RequestContext) -> Mistakes:
        return Mistakes(mistakes_of(context.user.pk)[: context.data.get("limit", DEFAULT_PAGE_SIZE)])
