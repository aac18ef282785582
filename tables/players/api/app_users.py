"""The endpoints that an app calls with its key alone, to manage its players."""

from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from msgspec import Struct

from accounts.integrations.api.endpoints import ExternalIdEndpoint, app_operation
from accounts.integrations.services.apps import set_groups
from accounts.integrations.services.users import player_of
from accounts.models import MAX_GROUP_LENGTH, Player
from blackjack_api.core import idempotency
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, respond
from blackjack_api.core.api.paging import IntegerKey, PageQuerySerializer, page_of, paginate
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import MAX_DISPLAY_NAME_LENGTH, clean_display_name
from blackjack_api.values.scalars import quote
from tables.lobby.services.groups import leave_tables_of_other_groups
from tables.models import Seat
from tables.models.policies import AT_LEDGER_TABLE
from tables.players.services.deletion import delete_player
from tables.players.services.display_names import rename

MAX_GROUPS = 200  # that one player can be in
_KEY_HEADER = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="A repeat with the same key is carried out again, but does not bring back a user who was deleted.",
)


class AppPlayer(Struct):
    """One of an app's users. Views and events name them by `username`."""

    external_id: str
    username: str
    display_name: str
    groups: list[str]
    bankroll: Money
    in_play: Money


def _players_of(context: RequestContext) -> QuerySet[Any]:
    # One query, so that money on its way between the bankroll and a seat is seen exactly once.
    seats = Seat.objects.filter(AT_LEDGER_TABLE, player=OuterRef("pk")).values("player")
    in_play = Subquery(seats.annotate(cents=Sum(F("stake") + F("bet"))).values("cents"))
    players = Player.objects.filter(app=context.tenant, external_id__isnull=False)
    return players.annotate(balance=F("bankroll__balance"), in_play=in_play).prefetch_related("app_groups")


def _app_player(player: Any) -> AppPlayer:
    groups = [group.name for group in sorted(player.app_groups.all(), key=lambda group: group.pk)]
    money = format_money(player.balance), format_money(int(player.in_play or 0))
    return AppPlayer(player.external_id, player.username, player.shown_name, groups, *money)


def _find(context: RequestContext, external_id: str) -> Any:
    if player := _players_of(context).filter(external_id=external_id).first():
        return player
    raise ServiceError("app_player_not_found", external_id=quote(external_id))


def _find_or_create(context: RequestContext, external_id: str) -> tuple[Player, bool]:
    """Find or create the user. A repeated request runs again: its key only stops it recreating a deleted user."""
    app_id, key = context.credential.app_id, context.request.headers.get(idempotency.HEADER)
    if key is None:
        return player_of(app_id, external_id)
    player, is_new = player_of(app_id, external_id, key := idempotency.parse_key(key))
    idempotency.note_key_for_user(idempotency.holder_for_user(app_id, external_id), key)
    return player, is_new


class AppPlayerQuerySerializer(PageQuerySerializer):
    group = fields.text("Only the players in this group.", MAX_GROUP_LENGTH)


class AppPlayerListEndpoint(Endpoint):
    @app_operation(
        "list_app_players", "List an app's players", query=AppPlayerQuerySerializer, response=page_of(AppPlayer)
    )
    def get(self, context: RequestContext) -> object:
        players = _players_of(context)
        if "group" not in context.data:
            return paginate(context, players, _app_player)
        # The order is the same, by id. Taken from the group's index, it spares a search through all of the app's users.
        members = players.filter(app_groups__name=context.data["group"]).annotate(member=F("app_groups__player"))
        return paginate(context, members, _app_player, {"member": IntegerKey})


class UserEndpoint(ExternalIdEndpoint):
    """An endpoint about one user of an app."""


class AppProfileSerializer(fields.InputSerializer):
    display_name = fields.Parsed(
        clean_display_name,
        {"type": "string"},
        f"The name that others see. Any nickname is taken, cleaned, and cut to {MAX_DISPLAY_NAME_LENGTH} characters.",
    )
    groups = fields.list_of(
        "The groups that they are in, such as chat rooms. It replaces the earlier list.",
        fields.text("", MAX_GROUP_LENGTH),
        MAX_GROUPS,
        split=lambda text: text.split(",") if text.strip() else [],
    )
    example = {"display_name": "Zoë", "groups": ["lobby"]}


class AppPlayerDetailEndpoint(UserEndpoint):
    @app_operation("get_app_player", "Read one of an app's players", response=AppPlayer)
    def get(self, context: RequestContext, external_id: str) -> AppPlayer:
        return _app_player(_find(context, external_id))

    @app_operation(
        "put_app_player",
        "Make or change one of an app's players",
        body=AppProfileSerializer,
        response=AppPlayer,
        other_responses={201: OpenApiResponse(AppPlayer, "The player is new.")},
        headers=[_KEY_HEADER],
    )
    def put(self, context: RequestContext, external_id: str) -> HttpResponseBase:
        """A field that is left out stays as it is, and so does a display name that the operator has locked."""
        player, is_new = _find_or_create(context, external_id)
        if context.data.get("display_name", player.display_name) != player.display_name:
            rename(player, context.data["display_name"])
        if "groups" in context.data:
            set_groups(player, context.data["groups"])
            leave_tables_of_other_groups(player)
        return respond(_app_player(_find(context, external_id)), 201 if is_new else 200)

    @app_operation("delete_app_player", "Delete one of an app's players", response=None, status=204)
    def delete(self, context: RequestContext, external_id: str) -> None:
        """Their open hands stand and they leave their seats. Using the external id again creates a new player."""
        delete_player(_find(context, external_id))
