"""Who may see or run a table. Every route under a table's id asks here."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponseBase
from django.urls.converters import StringConverter
from rest_framework.request import Request

from accounts.players.api.authentication import SessionAuthentication, TokenAuthentication
from blackjack_api.core.action_log import LoggedAction
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, SignedInUnlessPublic
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.ids import ME, PLAYER_HEADER, TABLE_ID_OR_ME, solo_id
from blackjack_api.values.scalars import parse_text
from tables.engine import seating
from tables.engine.commands import require_room_in_round
from tables.engine.privacy import admits
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.live.services.waits import Watcher
from tables.play.services.changes import Command, change_table, look_at_table
from tables.play.services.solo import open_solo_table
from tables.play.services.staff import operate
from tables.play.store.optimistic_reads import Glimpse, fetch_with_glimpse
from tables.play.store.states import Snapshot, no_such_table

T = TypeVar("T")

MAX_INVITE_LENGTH = 200
_SEES_ALL = ("tables.view_table", "tables.change_table")


class TableId(StringConverter):
    regex = TABLE_ID_OR_ME

    def to_python(self, value: str) -> str:
        return value.lower()


def parse_invite(value: object) -> str:
    return "" if value == "" else parse_text(value, MAX_INVITE_LENGTH).lower()


def may_see(credential: Any, state: State[Any], invite: str | None = None) -> bool:
    if credential is None:
        return state.app is None and admits(state, None, invite)
    if state.app in (None, credential.app_id) and admits(state, credential.player and credential.player.pk, invite):
        return True
    return bool(credential.manages_tenant(state.app) or any(map(credential.can, _SEES_ALL)))


class TableAccess(SignedInUnlessPublic):
    """Whoever has a table's id may watch it and play. To those whom it keeps out, a table does not exist."""

    def has_object_permission(self, request: Request, view: Any, obj: State[Any]) -> bool:
        if may_see(request.auth, obj, view.invite):
            return True
        raise no_such_table(obj.id)


class TableEndpoint(Endpoint):
    permission_classes = (TableAccess,)
    invite: str | None = None
    glimpse: Glimpse | None = None

    def read_address(self, path: dict[str, Any], query: dict[str, Any]) -> None:
        if path["id"] == ME:
            if not (player := self.request.user.pk):
                if self.request.auth:
                    raise ServiceError("forbidden", f"{ME} is a player's own table, so name one in {PLAYER_HEADER}.")
                raise ServiceError("not_authenticated", f"{ME} is your own table, so send your token.")
            path["id"] = solo_id(player)
        if "invite" in query:
            try:
                self.invite = parse_invite(query.pop("invite"))
            except ValueError as error:
                raise invalid_field("invite", str(error)) from None

    def _guard(self, state: State[Any]) -> None:
        self.check_object_permissions(self.request, state)

    def look(self, context: RequestContext, table_id: str) -> Snapshot:
        return _opening_if_own(context, table_id, lambda: look_at_table(table_id, context.viewer, self._guard))

    def change(self, context: RequestContext, table_id: str, command: Command) -> StoredResponse:
        def under_own_name(game: GameStep[Any]) -> None:
            seating.rename(game, context.user.pk, context.user.shown_name)  # in case a change of name missed this table
            command(game)

        def use() -> StoredResponse:
            glimpse, self.glimpse = self.glimpse, None  # a command changes it, so it serves once
            return change_table(
                table_id, under_own_name, glimpse=glimpse, caller=context.viewer, keyed=context.keyed, guard=self._guard
            )

        return _opening_if_own(context, table_id, use)

    def run(
        self,
        context: RequestContext,
        state: State[Any],
        command: Command,
        *,
        what: str | LoggedAction,
        permission: str = "tables.change_table",
    ) -> StoredResponse:
        """A change that is for the table's owner or its app, or else for staff, whose deeds are logged."""

        def as_owner(game: GameStep[Any]) -> None:
            require_room_in_round(game.state)
            command(game)

        if context.user and state.owner == context.viewer:
            return self.change(context, state.id, as_owner)
        if context.credential.manages_tenant(state.app):
            return change_table(state.id, as_owner, keyed=context.keyed)
        context.credential.require(permission, instead="The table's owner may do it too." if state.owner else "")
        reason = context.data.get("reason", "")
        return operate(state.id, command, actor=context.user.pk, what=what, reason=reason, keyed=context.keyed)

    def watcher(self, context: RequestContext, seen: State[Any]) -> Watcher:
        viewer, invite, version = context.viewer, self.invite, seen.version
        came_as_staff = not admits(seen, viewer, invite)

        def is_shut_out(state: State[Any]) -> bool:
            return state.version > version and not came_as_staff and not admits(state, viewer, invite)

        return Watcher(seen.id, viewer, context.credential, is_shut_out)


class MoveEndpoint(TableEndpoint):
    """For the commands that a round is made of. They write nothing by themselves, so they can start from a glimpse."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        finally:
            # DRF ties a request to itself and to its view, and collecting those cycles would stall moves.
            vars(self.request).pop("parser_context", None)
            vars(self).clear()

    def get_authenticators(self) -> list[Any]:
        return [TokenAuthentication(self._fetch_caller if ON_POSTGRES else fetch_one), SessionAuthentication()]

    def _fetch_caller(self, query: str, parameters: Sequence[Any]) -> Any:
        row, self.glimpse = fetch_with_glimpse(query, parameters, self.kwargs["id"])
        return row


def _opening_if_own(context: RequestContext, table_id: str, use: Callable[[], T]) -> T:
    try:
        return use()
    except ServiceError as error:
        if error.code != "not_found" or context.user is None or table_id != solo_id(context.user.pk):
            raise
    open_solo_table(context.user)
    return use()
