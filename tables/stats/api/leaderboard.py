"""The endpoint for the leaderboard of the caller's tenant: their app, or the public."""

from datetime import date
from typing import Annotated, Any

from django.utils import timezone
from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.ledger.api.statements import read_table_id, table_field
from accounts.models import MAX_GROUP_LENGTH, Player
from blackjack_api.core.api import fields, paging
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values import dates
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import DisplayName
from tables.play.api.access import may_see
from tables.play.store.states import read_table
from tables.stats.api.statistics import accuracy_of
from tables.stats.services.leaderboards import MEASURES, PERIODS, Board, Ranking, period_around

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
    external_id: Annotated[str, Meta(description="Only for a caller with the app's key.")] | UnsetType = UNSET


def _parse_day(value: object) -> date:
    if (day := dates.parse_start(value).date()).year < 1970:
        raise ValueError("Give a date from 1970 on.")
    return day


class BoardQuerySerializer(paging.PageQuerySerializer):
    period = fields.choice("Periods are in UTC, and a week starts on Monday. Without it: all.", PERIODS)
    on = fields.Parsed(_parse_day, {"type": "string", "format": "date"}, "A date in the period. Without it: today.")
    by = fields.choice("What to rank by. Without it: net. The two rates run from 0 to 1.", MEASURES)
    min_hands = fields.integer(f"The fewest hands to be ranked. For a rate, {MIN_HANDS_FOR_RATE} unless given.")
    table = table_field("Only the hands at this table.")
    group = fields.text("Only the players in this group of your app.", MAX_GROUP_LENGTH)
    around = fields.choice(f"Your own row, and {NEIGHBOURS} on each side.", ["me"])


def _board(context: RequestContext) -> Board:
    period, by, table = context.data.get("period", "all"), context.data.get("by", "net"), read_table_id(context)
    if "on" in context.data and period == "all":
        raise ServiceError("date_needs_period", field="on")
    if "group" in context.data and not context.tenant:
        raise ServiceError("group_needs_app", field="group")
    if table and not may_see(context.credential, read_table(table).state):
        raise ServiceError("table_not_found", table=table)
    span = period_around(period, context.data.get("on") or timezone.now().date())
    return Board(context.tenant, span, by, table, context.data.get("group"))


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
        min_hands = context.data.get("min_hands", MIN_HANDS_FOR_RATE if board.by in ("win_rate", "accuracy") else 1)
        ranking = board.ranking().with_at_least(min_hands)
        ranks = ranking.ranks(places := _places(context, ranking))
        still_shown = Player.objects.filter(is_bot=False, is_active=True)  # cached ranks may still list others
        players = still_shown.only("username", "display_name", "external_id").in_bulk(ranks)
        figures = board.figures(list(players))
        results = [
            _leader(context, players[each], figures[each], rank) for each, rank in ranks.items() if each in figures
        ]
        has_more = "around" not in context.data and places.stop < len(ranking.players)
        return {"results": results, "next": paging.next_url(context, ranking.key(places[-1])) if has_more else None}
