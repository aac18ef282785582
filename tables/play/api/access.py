"""Who may see or manage a table, and the base class of every endpoint under a table's id."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import IntegrityError
from django.urls.converters import StringConverter
from msgspec import json
from rest_framework.request import Request

from accounts.integrations.services.apps import is_in_group
from blackjack_api.core.action_log import LoggedAction
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, SignedInUnlessPublic
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.ids import ME, TABLE_ID_OR_ME, solo_id
from blackjack_api.values.scalars import parse_text
from blackjack_api.values.views import TableView
from tables.engine import seating
from tables.engine.commands import require_room_in_round
from tables.engine.membership import admits
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.play.presenters.table_view import table_view
from tables.play.services.allowance import own_bet_limit
from tables.play.services.changes import BeforeSave, Change, Command, change_table, read_current_table
from tables.play.services.solo import open_solo_table
from tables.play.services.staff import logged
from tables.play.store.entrants import takes_part
from tables.play.store.recorder import moves_bankroll
from tables.play.store.states import Snapshot

T = TypeVar("T")

MAX_INVITE_LENGTH = 200
INVITE_SCHEMA = {"type": "string", "maxLength": MAX_INVITE_LENGTH}
_SEE_ALL_PERMISSIONS = ("tables.view_table", "tables.change_table")


class TableId(StringConverter):
    regex = TABLE_ID_OR_ME

    def to_python(self, value: str) -> str:
        return value.lower()


def parse_invite(value: object) -> str:
    return "" if value == "" else parse_text(value, MAX_INVITE_LENGTH).lower()


def _group_admits(state: State[Any], player: int | None) -> bool:
    """Return whether a table's group, if it has one, lets a player in. Whoever has a live bet may play it out."""
    if state.group is None or player is None:
        return True
    return any(seat.bet for seat in state.seats_of(player)) or is_in_group(player, state.group)


def may_see(credential: Any, state: State[Any], invite: str | None = None) -> bool:
    if credential is None:
        return state.app is None and admits(state, None, invite)
    player = credential.player and credential.player.pk
    if state.app in (None, credential.app_id) and admits(state, player, invite) and _group_admits(state, player):
        return True
    if player and state.tournament and takes_part(state.tournament.id, player):
        return True
    return bool(credential.manages_tenant(state.app) or any(map(credential.can, _SEE_ALL_PERMISSIONS)))


class TableAccess(SignedInUnlessPublic):
    """Checks that the caller may see the table. If not, the error says that it does not exist."""

    def has_object_permission(self, request: Request, view: Any, obj: State[Any]) -> bool:
        if may_see(request.auth, obj, view.invite):
            return True
        raise ServiceError("table_not_found", table=obj.id)


class TableEndpoint(Endpoint):
    scheduling = Scheduling(changes_table=True)
    permission_classes = (TableAccess,)
    invite: str | None = None

    def take_shared_parameters(self, path: dict[str, Any], query: dict[str, Any]) -> None:
        if path["id"] == ME:
            if not (player := self.request.user.pk):
                raise ServiceError("own_table_needs_player" if self.request.auth else "own_table_needs_token")
            path["id"] = solo_id(player)
        if "invite" in query:
            try:
                self.invite = parse_invite(query.pop("invite"))
            except ValueError as error:
                raise invalid_field("invite", error) from None

    def _guard(self, state: State[Any]) -> None:
        self.check_object_permissions(self.request, state)

    def read_snapshot(self, context: RequestContext, table_id: str) -> Snapshot:
        return _with_solo_table(context, table_id, lambda: read_current_table(table_id, context.viewer, self._guard))

    def change(self, context: RequestContext, table_id: str, command: Command) -> StoredResponse:
        def rename_and_run(game: GameStep[Any]) -> None:
            seating.rename(game, context.user.pk, context.user.shown_name)  # in case a rename missed this table
            command(game)

        def perform(before_save: BeforeSave) -> Snapshot:
            options: dict[str, Any] = {"guard": self._guard, "optimistic": self.scheduling.group_commit}
            return change_table(table_id, rename_and_run, caller=context.viewer, before_save=before_save, **options)

        return _with_solo_table(context, table_id, lambda: self.respond_once(context, table_id, perform))

    def respond_once(
        self, context: RequestContext, table_id: str, perform: Callable[[BeforeSave], Snapshot]
    ) -> StoredResponse:
        """Make a change and respond with the caller's view, stored under their idempotency key in the same commit."""
        responses: list[StoredResponse] = []

        def store_view(change: Change) -> None:
            responses.append(StoredResponse(200, json.encode(view_for(context, change.snapshot, change.game))))
            if context.keyed:
                state, response = change.game.state, responses[-1]
                permanent = moves_bankroll(change.game) or "pay" in context.data
                subject = None if state.policies.access.owner_only else state.id  # no other player's name is in it
                context.keyed.store_response(
                    change.batch, response, permanent=permanent, subject=subject, version=state.version
                )

        try:
            perform(store_view)
        except (ServiceError, IntegrityError):
            # Few requests are repeats, so keys are not looked up first. A repeat waits for the table's lock, and then
            # either fails or is rolled back because its key is taken.
            if not (context.keyed and (first := context.keyed.stored_response())):
                raise
            if first.status >= 400:  # a refused payment
                return first
            return first._replace(
                body=first.body or json.encode(view_for(context, self.read_snapshot(context, table_id)))
            )
        return responses[-1]

    def change_as_manager(
        self,
        context: RequestContext,
        state: State[Any],
        command: Command,
        *,
        what: str | LoggedAction,
        permission: str = "tables.change_table",
    ) -> StoredResponse:
        """Run a command that is for the table's owner, its app, or staff. For staff, `what` is logged."""

        def as_owner(game: GameStep[Any]) -> None:
            require_room_in_round(game.state)
            command(game)

        if context.user and state.owner == context.viewer:
            return self.change(context, state.id, as_owner)
        if context.credential.manages_tenant(state.app):
            allowed: Command = as_owner
        else:
            context.credential.require(permission, instead="The table's owner may do it too." if state.owner else "")
            allowed = logged(command, context.user.pk, what, context.data.get("reason", ""))
        return self.respond_once(
            context, state.id, lambda store: change_table(state.id, allowed, caller=context.viewer, before_save=store)
        )


def view_for(context: RequestContext, snapshot: Snapshot, unsaved: GameStep[Any] | None = None) -> TableView:
    room = own_bet_limit(snapshot, context.user, unsaved)
    return table_view(snapshot, context.viewer, room, is_outsider=context.tenant != snapshot.state.app)


def _with_solo_table(context: RequestContext, table_id: str, use: Callable[[], T]) -> T:
    """Call `use`. If it fails because the caller's own table does not exist yet, open that and call it again."""
    try:
        return use()
    except ServiceError as error:
        if error.code != "not_found" or context.user is None or table_id != solo_id(context.user.pk):
            raise
    open_solo_table(context.user)
    return use()
