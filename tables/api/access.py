"""Who may see or run a table. Every route under a table's id asks here."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponseBase
from django.urls.converters import StringConverter
from rest_framework.request import Request

from accounts.authentication import SessionAuthentication, TokenAuthentication
from blackjack_api.api.endpoints import Call, Endpoint, SignedInUnlessPublic
from blackjack_api.api.idempotency import Answer
from blackjack_api.core.action_log import Deed
from blackjack_api.core.database import ON_POSTGRES, fetch_one
from blackjack_api.values.ids import ME, PLAYER_HEADER, TABLE_ID_OR_ME, solo_id
from blackjack_api.values.refusals import Refusal, invalid_field
from blackjack_api.values.scalars import parse_text
from tables.engine import seating
from tables.engine.commands import require_room_in_round
from tables.engine.privacy import admits
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.live.waiting import Watcher
from tables.services.changes import Command, change_table, look_at_table
from tables.services.operations import operate
from tables.services.solo import open_solo_table
from tables.store.glimpses import Glimpse, fetch_with_glimpse
from tables.store.states import Snapshot, no_such_table

T = TypeVar("T")

LONGEST_INVITE = 200
_SEES_ALL = ("tables.view_table", "tables.change_table")


class TableId(StringConverter):
    regex = TABLE_ID_OR_ME

    def to_python(self, value: str) -> str:
        return value.lower()


def parse_invite(value: object) -> str:
    return "" if value == "" else parse_text(value, LONGEST_INVITE).lower()


def may_see(credential: Any, state: State[Any], invite: str | None = None) -> bool:
    if credential is None:
        return state.app is None and admits(state, None, invite)
    if state.app in (None, credential.app_id) and admits(state, credential.player and credential.player.pk, invite):
        return True
    return bool(credential.runs_world(state.app) or any(map(credential.can, _SEES_ALL)))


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
                    raise Refusal("forbidden", f"{ME} is a player's own table, so name one in {PLAYER_HEADER}.")
                raise Refusal("not_authenticated", f"{ME} is your own table, so send your token.")
            path["id"] = solo_id(player)
        if "invite" in query:
            try:
                self.invite = parse_invite(query.pop("invite"))
            except ValueError as error:
                raise invalid_field("invite", str(error)) from None

    def _guard(self, state: State[Any]) -> None:
        self.check_object_permissions(self.request, state)

    def look(self, call: Call, table_id: str) -> Snapshot:
        return _opening_if_own(call, table_id, lambda: look_at_table(table_id, call.viewer, self._guard))

    def change(self, call: Call, table_id: str, command: Command) -> Answer:
        def under_own_name(game: GameStep[Any]) -> None:
            seating.rename(game, call.user.pk, call.user.shown_name)  # in case a change of name missed this table
            command(game)

        def use() -> Answer:
            glimpse, self.glimpse = self.glimpse, None  # a command changes it, so it serves once
            return change_table(
                table_id, under_own_name, glimpse=glimpse, caller=call.viewer, keyed=call.keyed, guard=self._guard
            )

        return _opening_if_own(call, table_id, use)

    def run(
        self,
        call: Call,
        state: State[Any],
        command: Command,
        *,
        what: str | Deed,
        permission: str = "tables.change_table",
    ) -> Answer:
        """A change that is for the table's owner or its app, or else for staff, whose deeds are logged."""

        def as_owner(game: GameStep[Any]) -> None:
            require_room_in_round(game.state)
            command(game)

        if call.user and state.owner == call.viewer:
            return self.change(call, state.id, as_owner)
        if call.credential.runs_world(state.app):
            return change_table(state.id, as_owner, keyed=call.keyed)
        call.credential.require(permission, instead="The table's owner may do it too." if state.owner else "")
        reason = call.data.get("reason", "")
        return operate(state.id, command, actor=call.user.pk, what=what, reason=reason, keyed=call.keyed)

    def watcher(self, call: Call, seen: State[Any]) -> Watcher:
        viewer, invite, version = call.viewer, self.invite, seen.version
        came_as_staff = not admits(seen, viewer, invite)

        def is_shut_out(state: State[Any]) -> bool:
            return state.version > version and not came_as_staff and not admits(state, viewer, invite)

        return Watcher(seen.id, viewer, call.credential, is_shut_out)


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


def _opening_if_own(call: Call, table_id: str, use: Callable[[], T]) -> T:
    try:
        return use()
    except Refusal as refusal:
        if refusal.code != "not_found" or call.user is None or table_id != solo_id(call.user.pk):
            raise
    open_solo_table(call.user)
    return use()
