"""How a player has done: in all, by the day, and by the cell of the chart."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date
from itertools import chain
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.ledger.api.statements import (
    PeriodDownloadSerializer,
    PeriodPageSerializer,
    Sheet,
    StatementFilterSerializer,
    download_operation,
    read_period,
    read_table_id,
)
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, next_url, page_of, read_cursor
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.times import to_milliseconds
from tables.models import DecisionStatistics
from tables.play.store.totals import FOR_EVER, Luck, totals
from tables.stats.services import days


class Stats(Struct):
    """Insurance counts in `wagered` and `net`, dealing only in `net`. Void and practice hands count nowhere.

    `net` is `expected_net - mistakes_cost + luck + ungraded_net`. Ungraded are the hands of games without odds, and
    for a few seconds the newest. If no others were played, the graded figures are null.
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


def stats_of(player: int, start: int = 0, end: int = FOR_EVER, table: str | None = None) -> Stats:
    sums = totals(player, start, end, table)
    results = sums["hands"], sums["won"], sums["lost"], sums["pushed"], sums["blackjacks"]
    stats = Stats(*results, format_money(sums["wagered"]), format_money(sums["net"]))
    stats.ungraded_hands, stats.ungraded_net = (
        sums["hands"] - sums["graded_hands"],
        format_money(sums["net"] - sums["graded_net"]),
    )
    if sums["graded_hands"] or not (sums["hands"] or sums["net"]):
        luck = Luck.of(sums["graded_net"], sums["expected_net"], sums["mistakes_cost"])
        stats.decisions, stats.mistakes, stats.accuracy = sums["decisions"], sums["mistakes"], accuracy_of(sums)
        stats.expected_net, stats.mistakes_cost, stats.luck = map(format_money, luck)
    return stats


class MyStatsEndpoint(Endpoint):
    @operation(
        "get_my_stats",
        "See your totals, and how much of them was luck",
        query=StatementFilterSerializer,
        response=Stats,
    )
    def get(self, context: RequestContext) -> Stats:
        since, until = read_period(context.data)
        period = to_milliseconds(since) if since else 0, to_milliseconds(until) + 1 if until else FOR_EVER
        return stats_of(context.user.pk, *period, read_table_id(context))


class MyDay(Struct):
    """`worth` is your bankroll and chips in play at the day's end. A hand counts on the day of its deal."""

    date: Annotated[str, Meta(extra_json_schema={"format": "date"})]
    hands: int
    wagered: Money
    net: Money
    worth: Money
    expected_net: Money | UnsetType = UNSET
    mistakes_cost: Money | UnsetType = UNSET


def _my_day(day: days.Day) -> MyDay:
    money = (format_money(round(day.sums[name])) for name in ("wagered", "net", "expected_net", "mistakes_cost"))
    wagered, net, expected, cost = money
    return MyDay(day.date.isoformat(), day.sums["hands"], wagered, net, format_money(day.worth), expected, cost)


def _read_days(context: RequestContext, before: date | None, limit: int) -> tuple[list[MyDay], date | None]:
    zone = context.data.get("tz") or context.data.get("spreadsheet", UTC)
    start, end = days.bounds(*read_period(context.data | {"tz": zone}), zone)
    found, more = days.read_days(
        context.user.pk, zone, start, min(end, days.midnight(before, zone)) if before else end, limit
    )
    return list(map(_my_day, found)), more


def every_day(context: RequestContext) -> Iterator[list[MyDay]]:
    def earlier(before: date | None) -> Iterator[list[MyDay]]:
        while before:
            found, before = _read_days(context, before, MAX_PAGE_SIZE)
            yield found

    latest, before = _read_days(context, None, MAX_PAGE_SIZE)  # now, while a faulty period can still be refused
    return chain([latest], earlier(before))


class MyDaysEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy")

    @operation("list_my_days", "List your days", query=PeriodPageSerializer, response=page_of(MyDay))
    def get(self, context: RequestContext) -> object:
        """Those on which you played, or your worth changed otherwise."""
        if context.data.get("format") == "csv":
            return Sheet(MyDay, context.data).response("days.csv", every_day(context))
        before = read_cursor(context.data["cursor"], [date])[0] if "cursor" in context.data else None
        found, more = _read_days(context, before, context.data.get("limit", DEFAULT_PAGE_SIZE))
        return {"results": found, "next": next_url(context, [more]) if more else None}


class MyDaysDownloadEndpoint(Endpoint):
    @download_operation("download_my_days", "Download your days as CSV", PeriodDownloadSerializer)
    def get(self, context: RequestContext) -> object:
        return Sheet(MyDay, context.data).response("days.csv", every_day(context))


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
    habits = list(
        DecisionStatistics.objects.filter(player=player)
        .order_by("-cost")
        .values_list("kind", "row", "up_card", "played", "best", "times", "cost")
    )
    met: Counter[tuple[str, str, str]] = Counter()
    for habit in habits:
        met[habit[:3]] += habit[5]
    return [Mistake(*habit[:6], met[habit[:3]], format_money(round(habit[6]))) for habit in habits if habit[6]]


class MyMistakesEndpoint(Endpoint):
    @operation("list_my_mistakes", "List your costliest mistakes", query=MistakesQuerySerializer, response=Mistakes)
    def get(self, context: RequestContext) -> Mistakes:
        return Mistakes(mistakes_of(context.user.pk)[: context.data.get("limit", DEFAULT_PAGE_SIZE)])
