"""The endpoint for the leaderboard of the caller's tenant: their app, or the public."""

from datetime import UTC, date
from typing import Annotated, Any

from django.utils import timezone
from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.ledger.api.statements import PeriodSerializer, read_period, read_table_id, table_field
from accounts.models import MAX_GROUP_LENGTH, Player, Season
from blackjack_api.core.api import fields, paging
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values import dates
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import to_milliseconds
from tables.play.api.access import may_see
from tables.play.store.states import read_table
from tables.play.store.totals import END_OF_TIME
from tables.stats.api.statistics import accuracy_of
from tables.stats.services.board_rows import Period
from tables.stats.services.leaderboards import (
    MEASURES,
    PERIODS,
    RATES,
    Board,
    Ranking,
    period_around,
    period_of,
    season_on,
)

MIN_HANDS_FOR_RATE = 100
NEIGHBOURS = 5


class Leader(Struct):
    """One row of the board. Tied players share a `rank`. With over 10,000 players, ranks may be a minute old."""

    username: str
    net: Money
    hands: int
    display_name: DisplayName = UNSET
    rank: int | UnsetType = UNSET
    win_rate: float | None = None
    accuracy: float | None = None
    worth: Annotated[Money, Meta(description="With `by=worth`: bankroll and chips in play.")] | UnsetType = UNSET
    external_id: Annotated[str, Meta(description="Only for a caller with the app's key.")] | UnsetType = UNSET


def _parse_day(value: object) -> date:
    if (day := dates.parse_start(value).date()).year < 1970:
        raise ValueError("Give a date from 1970 on.")
    return day


class BoardQuerySerializer(PeriodSerializer, paging.PageQuerySerializer):
    period = fields.choice("Periods are in `tz`, and a week starts on Monday. Without it: all.", PERIODS)
    on = fields.Parsed(_parse_day, {"type": "string", "format": "date"}, "A date in the period. Without it: today.")
    season = fields.integer("A season's `id`, in place of `period` and `on`.", 1)
    by = fields.choice(
        "What to rank by. Without it: net. The two rates run from 0 to 1. Worth needs no hands.", MEASURES
    )
    min_hands = fields.integer(f"The fewest hands to be ranked. For a rate, {MIN_HANDS_FOR_RATE} unless given.")
    table = table_field("Only the hands at this table.")
    group = fields.text("Only the players in this group of your app.", MAX_GROUP_LENGTH)
    around = fields.choice(f"Your own row, and {NEIGHBOURS} on each side.", ["me"])


def _period(data: dict[str, Any], tenant: int | None) -> Period | None:
    period, zone, (since, until) = data.get("period", "all"), data.get("tz", UTC), read_period(data)
    if "season" in data:
        if "on" in data or since or until or data.get("period", "season") != "season":
            raise ServiceError("season_given_twice", field="season")
        if not (season := Season.objects.filter(app=tenant, pk=data["season"]).first()):
            raise ServiceError("season_not_found", season=data["season"])
        return period_of(season)
    if period == "season" and not (since or until):
        return period_of(season_on(tenant, data.get("on"), zone))
    if "on" in data and period == "all":
        raise ServiceError("date_needs_period", field="on")
    if not (since or until):
        return period_around(period, data.get("on") or timezone.now().astimezone(zone).date(), zone)
    if period != "all":
        raise ServiceError("period_given_twice", field="period")
    start, end = to_milliseconds(since) if since else 0, to_milliseconds(until) + 1 if until else END_OF_TIME
    return min(max(start, 0), END_OF_TIME), min(max(end, 0), END_OF_TIME)


def _board(context: RequestContext) -> Board:
    period = _period(context.data, context.tenant)
    by, table = context.data.get("by", "net"), read_table_id(context)
    if by == "worth" and (period or table):
        raise ServiceError("worth_is_current", field="by")
    if "group" in context.data and not context.tenant:
        raise ServiceError("group_needs_app", field="group")
    if table and not may_see(context.credential, read_table(table).state):
        raise ServiceError("table_not_found", table=table)
    return Board(context.tenant, period, by, table, context.data.get("group"))


def _places(context: RequestContext, ranking: Ranking) -> range:
    if "around" not in context.data:
        cursor = context.data.get("cursor")
        first = 0 if cursor is None else ranking.place_after(*paging.read_cursor(cursor, [float, paging.IntegerKey]))
        limit = context.data.get("limit", paging.DEFAULT_PAGE_SIZE)
        return range(first, min(first + limit, len(ranking.players)))
    if context.user is None:
        raise ServiceError("rank_needs_player" if context.credential else "sign_in_for_rank")
    if (own := ranking.place_of(context.user.pk)) is None:
        return range(0)
    return range(max(0, own - NEIGHBOURS), min(own + NEIGHBOURS + 1, len(ranking.players)))


def _leader(context: RequestContext, player: Player, sums: Any, rank: int) -> Leader:
    win_rate = round(sums["won"] / sums["hands"], 6) if sums["hands"] else None
    leader = Leader(player.username, format_money(sums["net"]), sums["hands"], player.shown_name, rank, win_rate)
    leader.accuracy = accuracy_of(sums)
    if "worth" in sums:
        leader.worth = format_money(sums["worth"])
    if context.credential and context.credential.key_id:
        leader.external_id = player.external_id or UNSET
    return leader


class LeaderboardEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy")

    @operation(
        "list_leaders", "Rank the players", query=BoardQuerySerializer, response=paging.page_of(Leader), public=True
    )
    def get(self, context: RequestContext) -> object:
        """Only hands against the house count. Bots and disabled players are left out. An app has a board of its own."""
        board = _board(context)
        min_hands = context.data.get("min_hands", MIN_HANDS_FOR_RATE if board.by in RATES else 0)
        caller = f"app {context.tenant}" if context.tenant else context.viewer or client_address(context.request)
        ranking = board.ranking(lambda: spend("long periods' leaderboards", caller)).with_at_least(min_hands)
        ranks = ranking.ranks(places := _places(context, ranking))
        players = Player.objects.only("username", "display_name", "external_id").in_bulk(ranks)
        figures = board.figures(list(players))
        results = [
            _leader(context, players[each], figures[each], rank) for each, rank in ranks.items() if each in figures
        ]
        has_more = "around" not in context.data and places.stop < len(ranking.players)
        return {"results": results, "next": paging.next_url(context, ranking.key(places[-1])) if has_more else None}
