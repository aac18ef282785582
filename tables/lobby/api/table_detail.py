"""Endpoints that read one table, and that manage it for its owner, its app or staff."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from django.http import HttpResponseBase, HttpResponseNotModified
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from accounts.models import Player
from accounts.players.services.user_rights import require_right
from blackjack_api.core.action_log import MAX_REASON_LENGTH, LoggedAction
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Caller, RequestContext, operation
from blackjack_api.core.api.problems import NO_STORE
from blackjack_api.core.api.schema import response_header
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.events import TableStatus
from blackjack_api.values.ids import MAX_EXTERNAL_ID_LENGTH
from blackjack_api.values.views import TableView
from tables.engine import management, membership
from tables.engine.commands import offer_to, set_client_seed
from tables.engine.variant import GameStep
from tables.live.api.waiting import hold_unless_ready, wait_field
from tables.lobby.services import private
from tables.lobby.services.followers import forget_usual_table
from tables.models import MAX_NAME_LENGTH
from tables.play.api.access import TableEndpoint
from tables.play.api.game_fields import like_field, rules_field, without_nulls
from tables.play.api.moves import client_seed_field
from tables.play.presenters.table_view import table_view
from tables.play.services import solo
from tables.play.services.allowance import own_bet_limit
from tables.play.store.states import Snapshot

_MANAGERS: tuple[Caller, ...] = ("player", "app")
_OWN_TABLE_FIELDS = {"like", "client_seed"}


class TableChangesSerializer(fields.InputSerializer):
    name = fields.text("The table's name.", MAX_NAME_LENGTH)
    rules = rules_field()
    status = fields.choice("Pausing or closing lets the running round finish.", get_args(TableStatus))
    like = like_field("At @me: the listed table whose game to play. Empty for the operator's default table.")
    client_seed = client_seed_field("Where you sit: your part of the seed of each later shoe.")
    reason = fields.text("Why. A change by staff is logged with it.", MAX_REASON_LENGTH)
    example = {"rules": {"turn_seconds": 120}}


class ViewQuerySerializer(fields.InputSerializer):
    wait = wait_field("you have an action, or have lost your seat or your place in the queue")


def _ready_check(first: Snapshot, viewer: int | None, is_outsider: bool) -> Callable[[Snapshot], bool]:
    """Return the check that ends a long poll: the viewer can act, has lost their place, or will not act again."""

    def is_present(snapshot: Snapshot, player: int) -> bool:
        return bool(snapshot.state.seats_of(player) or snapshot.state.queue_entry(player))

    def ready(now: Snapshot) -> bool:
        if viewer is None or now.state.version < first.state.version:  # the hub may lag behind this request
            return False
        has_left = is_present(first, viewer) and not is_present(now, viewer)
        if now.state.tournament and now.state.tournament.is_over and is_present(now, viewer):
            return True
        # The hub reads no bankroll of someone who could drop in, so theirs is taken from the first read.
        can_pay = is_present(now, viewer) or first.state.backing(viewer) >= now.state.rules.min_cents
        return has_left or (can_pay and bool(offer_to(now.variant, now.state, viewer, is_outsider=is_outsider).actions))

    return ready


class TableDetailEndpoint(TableEndpoint):
    @operation(
        "get_table",
        "Look at a table",
        query=ViewQuerySerializer,
        response=TableView,
        public=True,
        headers=[
            OpenApiParameter("If-None-Match", str, OpenApiParameter.HEADER, description="An earlier `ETag`."),
            response_header("ETag", "Names this view, for If-None-Match.", [200, 304]),
        ],
        other_responses={304: OpenApiResponse(None, "Nothing has changed since that ETag.")},
    )
    def get(self, context: RequestContext, id: str) -> HttpResponseBase:
        viewer, snapshot = context.viewer, self.read_snapshot(context, id)
        state, room = snapshot.state, own_bet_limit(snapshot, context.user)
        # The ETag is weak, since `server_time` differs between otherwise equal views.
        tag = f'"{state.version}-{viewer or 0}-{state.shoe.commitment[:8]}-{state.bankrolls.get(viewer or 0)}-{room}"'
        unchanged = tag in context.request.headers.get("If-None-Match", "")
        is_outsider = context.tenant != state.app
        body = (
            HttpResponseNotModified(headers=NO_STORE)
            if unchanged
            else table_view(snapshot, viewer, room, is_outsider=is_outsider)
        )
        response = hold_unless_ready(context, snapshot, self.invite, _ready_check(snapshot, viewer, is_outsider), body)
        response["ETag"], response["Vary"] = f"W/{tag}", "Authorization, Cookie"
        return response

    @operation(
        "change_table",
        "Change a table's name, rules or status",
        body=TableChangesSerializer,
        response=TableView,
        callers=_MANAGERS,
    )
    def patch(self, context: RequestContext, id: str) -> StoredResponse:
        """For its owner, its app, or staff. Once a bet is down, new rules wait in `pending_rules`.

        A private table sets only its seats, clocks and limits. At `@me`, give only `like` and `client_seed`.
        Anyone who has a seat may give a new `client_seed`, with no other field.
        """
        changes = {name: value for name, value in context.data.items() if name != "reason"}
        if context.user and changes.keys() == {"client_seed"}:
            return self.change(context, id, partial(set_client_seed, player=context.user.pk, **changes))
        variant, state, _ = self.read_snapshot(context, id)  # needs no lock: a table's kind and owner never change
        if state.policies.rules.picks_parent and state.owner == context.viewer:
            if unexpected := changes.keys() - _OWN_TABLE_FIELDS:
                raise combined(ServiceError("own_table_is_fixed", field=name) for name in sorted(unexpected))
            if "like" in changes:
                require_right(context.credential, "pick_game")
            return self.change_as_manager(context, state, partial(solo.configure, **changes), what="")
        if unexpected := changes.keys() & _OWN_TABLE_FIELDS:
            raise combined(ServiceError("only_at_own_table", field=name) for name in sorted(unexpected))
        hot_seat = state.policies.seating.owner_plays_all
        changes["rules"] = without_nulls(changes.get("rules", {}), variant, hot_seat=hot_seat)

        def configure(game: GameStep[Any]) -> None:
            reopens = game.state.status == "closed" != changes.get("status", "closed")
            if reopens:
                require_right(context.credential, "open_tables")
            if reopens and state.policies.access.by_invite and context.user and state.owner == context.viewer:
                private.require_below_cap(context.user.pk)
            management.configure(game, **changes)

        return self.change_as_manager(context, state, configure, what="")

    @operation(
        "delete_table", "Delete a private, a practice or an app's table", response=None, status=204, callers=_MANAGERS
    )
    def delete(self, context: RequestContext, id: str) -> None:
        """For its owner, its app, or staff. It closes after its round, and goes from all lists. Its history stays."""
        state = self.read_snapshot(context, id).state
        self.change_as_manager(context, state, management.delete, what="Deleted", permission="tables.delete_table")
        if state.app and not state.owner:
            forget_usual_table(state.id, context.viewer)


class InviteEndpoint(TableEndpoint):
    @operation("renew_invite", "Replace a private table's invite", response=TableView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """For its owner. The old one stops working, and members who are not at the table need the new one."""
        if (state := self.read_snapshot(context, id).state).owner != context.viewer:
            raise ServiceError("not_the_owner")
        return self.change_as_manager(
            context, state, partial(membership.renew_invite, invite=private.new_invite()), what=""
        )


class RemovalSerializer(fields.InputSerializer):
    player = fields.text("Their username. An app may give the external id.", MAX_EXTERNAL_ID_LENGTH, required=True)
    reason = fields.text("Why. A kick by staff is logged with it.", MAX_REASON_LENGTH)
    example = {"player": "guest"}


class KickEndpoint(TableEndpoint):
    @operation("kick", "Remove a player from a table", body=RemovalSerializer, response=TableView, callers=_MANAGERS)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """For its owner, its app, or staff. The player finishes the running round first.

        A private table gets a new invite, and its other members stay.
        """
        name = context.data["player"]
        if context.user is None and (user := Player.objects.filter(app=context.tenant, external_id=name).first()):
            name = user.username
        kick = partial(management.kick, name=name, by=context.viewer, new_invite=private.new_invite())
        return self.change_as_manager(
            context, self.read_snapshot(context, id).state, kick, what=LoggedAction("Kicked {player}", name)
        )
