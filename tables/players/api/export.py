"""The endpoint that exports everything stored about the caller, as one ZIP file."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiResponse
from msgspec import Struct

from accounts.ledger.api.statements import Sheet, Statement, ledger_of
from accounts.models import Player
from accounts.players.services.limits import limits_of
from accounts.players.services.ways_in import describe_ways_in
from blackjack_api.core.action_log import BEFORE_REASON, entries_about
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.exports import ZIP, csv_pieces, zip_response
from blackjack_api.core.api.schema import response_header
from blackjack_api.core.db.sql import read_clock
from blackjack_api.values.money import Money, format_money, format_optional
from blackjack_api.values.times import Timestamp, format_datetime
from tables.models import Bet, Hand, Member, Table
from tables.players.api.limits import shown_limits
from tables.players.api.me import account_summary
from tables.stats.api.hands import MyHand, hands_of, my_hand, visits_of
from tables.stats.api.statistics import Mistake, MyDay, every_day, mistakes_of, stats_of

_ARCHIVE = OpenApiResponse({"type": "string", "format": "binary"}, "A ZIP of JSON and CSV files.")


class _MyBet(Struct):
    at: Timestamp
    table: str
    round: int
    kind: str
    amount: Money


def _my_bet(bet: Bet) -> _MyBet:
    return _MyBet(format_datetime(bet.at), bet.table_id, bet.round, bet.kind, format_money(bet.amount))


def _account(player: Player) -> Iterator[bytes]:
    owned = Table.objects.filter(owner=player).values("pk")
    joined = Member.objects.filter(player=player).values("table")
    tables = Table.objects.filter(pk__in=owned.union(joined))
    account = msgspec.to_builtins(account_summary(player)) | {
        "joined_at": player.joined_at,
        "last_sign_in": player.last_login,
        "bot": player.is_bot,
        "has_password": player.has_usable_password(),
        "external_id": player.external_id,
        "groups": list(player.app_groups.values_list("name", flat=True)),
        "limits": shown_limits(limits_of(player.pk, read_clock())),
        "stats": stats_of(player.pk),
        "tokens": list(player.tokens.values("prefix", "created_at")),
        **describe_ways_in(player),
        "own_and_private_tables": list(tables.values("id", "name", "created_at")),
        "hosted_tournaments": list(player.hosted_tournaments.values("id", "name", "created_at")),
        "tournament_entries": [
            {"tournament": entry.tournament_id, "stage": entry.stage, "hands": entry.hands, "rank": entry.rank}
            | {"chips": format_money(entry.chips), "prize": format_optional(entry.prize)}
            for entry in player.tournament_entries.order_by("pk")
        ],
        "changes_by_staff": [  # without the reasons, which are for staff alone
            {"action_time": at, "change_message": text.partition(BEFORE_REASON)[0]}
            for at, text in entries_about(Player, player.pk).values_list("action_time", "change_message")
        ],
        "former_usernames": list(player.former_names.values("username", "until")),
        "display_name_locked": player.display_name_locked,
    }
    yield msgspec.json.format(msgspec.json.encode(account))


def _csv_file(shape: Any, pages: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    sheet = Sheet(shape, {})
    return csv_pieces(sheet.header, map(sheet.rows, pages))


class ExportEndpoint(Endpoint):
    @operation(
        "export_me",
        "Download everything that is stored about you",
        response=None,
        # Some client generators recognise a file only by the second media type.
        other_responses={(200, ZIP, "application/octet-stream"): _ARCHIVE},
        headers=[response_header("Content-Disposition", "The name for the file.", [200])],
    )
    def get(self, context: RequestContext) -> object:
        player = Player.objects.get(pk=context.user.pk)
        practice = Hand.objects.filter(player=player, practice__in=[True], net__isnull=False)  # see `hands_of`
        statements = (
            ledger_of(context),
            hands_of(context),
            visits_of(context),
            Statement(Bet.objects.filter(player=player), _my_bet, _MyBet, "bets.csv", "at"),
            Statement(practice, my_hand, MyHand, "practice-hands.csv", "dealt_at"),
        )
        files = {
            "account.json": _account(player),
            **{each.filename: _csv_file(each.shape, each.pages(context)) for each in statements},
            "days.csv": _csv_file(MyDay, every_day(context)),
            "mistakes.csv": _csv_file(Mistake, [mistakes_of(player.pk)]),
        }
        return zip_response("blackjack.zip", files)
