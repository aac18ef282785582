"""Reading one table, and running it: as its owner, or as staff."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from django.http import HttpResponseBase, HttpResponseNotModified
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from accounts.models import Player
from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Caller, operation
from blackjack_api.api.idempotency import Answer
from blackjack_api.api.problems import NO_STORE
from blackjack_api.api.schema import answer_header
from blackjack_api.core.action_log import LONGEST_REASON, Deed
from blackjack_api.values.ids import LONGEST_EXTERNAL_ID
from blackjack_api.values.refusals import Refusal, invalid
from tables.api.access import TableEndpoint
from tables.api.play import client_seed_field
from tables.api.settings import like_field, rules_field, without_nulls
from tables.engine import management, privacy
from tables.engine.commands import offer_to, set_client_seed
from tables.engine.events import TableStatus
from tables.engine.variant import GameStep
from tables.live.waiting import hold_unless_ready, wait_field
from tables.models import LONGEST_NAME
from tables.presenters.table_view import table_view
from tables.presenters.types import TableView
from tables.services import private, solo
from tables.services.operations import describe_changes
from tables.store.states import Snapshot

_RUNNERS: tuple[Caller, ...] = ("player", "app")
_AT_OWN_TABLE = {"like", "client_seed"}


class TableChanges(fields.Input):
    name = fields.text("The name on show.", LONGEST_NAME)
    rules = rules_field()
    status = fields.choice("Pausing or closing lets the running round finish.", get_args(TableStatus))
    like = like_field("At @me: the listed table whose game to play. Empty for the operator's usual one.")
    client_seed = client_seed_field("Where you sit: your part of the seed of each later shoe.")
    reason = fields.text("Why. A change by staff is logged with it.", LONGEST_REASON)
    example = {"rules": {"turn_seconds": 120}}


class ViewQuery(fields.Input):
    wait = wait_field("you have an action, or have lost your seat or your place in the queue")


def _worth_waking(first: Snapshot, viewer: int | None) -> Callable[[Snapshot], bool]:
    if viewer is None:
        return lambda now: False

    def is_present(snapshot: Snapshot) -> bool:
        return bool(snapshot.state.seats_of(viewer) or snapshot.state.applicant(viewer))

    def ready(now: Snapshot) -> bool:
        if now.state.version < first.state.version:  # the hub has yet to hear of what this caller has seen
            return False
        return bool(offer_to(now.variant, now.state, viewer).actions) or (is_present(first) and not is_present(now))

    return ready


class OneTable(TableEndpoint):
    @operation(
        "get_table",
        "Look at a table",
        query=ViewQuery,
        answer=TableView,
        public=True,
        headers=[
            OpenApiParameter("If-None-Match", str, OpenApiParameter.HEADER, description="An earlier `ETag`."),
            answer_header("ETag", "Names this view, for If-None-Match.", [200, 304]),
        ],
        other_answers={304: OpenApiResponse(None, "Nothing has changed since that ETag.")},
    )
    def get(self, call: Call, id: str) -> HttpResponseBase:
        viewer, snapshot = call.viewer, self.look(call, id)
        state = snapshot.state
        # Weak, since `server_time` moves on.
        tag = f'"{state.version}-{viewer or 0}-{state.shoe.commitment[:8]}{f"-{state.backing}" * state.solo}"'
        unchanged = tag in call.request.headers.get("If-None-Match", "")
        answer = HttpResponseNotModified(headers=NO_STORE) if unchanged else table_view(snapshot, viewer)
        response = hold_unless_ready(call, self.watcher(call, state), snapshot, _worth_waking(snapshot, viewer), answer)
        response["ETag"], response["Vary"] = f"W/{tag}", "Authorization, Cookie"
        return response

    @operation(
        "change_table", "Change a table's name, rules or status", body=TableChanges, answer=TableView, callers=_RUNNERS
    )
    def patch(self, call: Call, id: str) -> Answer:
        """For its owner, its app, or staff. Once a bet is down, new rules wait in `pending_rules`.

        A private table sets only its seats, clocks and limits. At `@me`, give only `like` and `client_seed`.
        Anyone who has a seat may give a new `client_seed`, with no other field.
        """
        changes = {name: value for name, value in call.data.items() if name != "reason"}
        if call.user and changes.keys() == {"client_seed"}:
            return self.change(call, id, partial(set_client_seed, player=call.user.pk, **changes))
        variant, state, _ = self.look(call, id)  # needs no lock: a table's kind and owner never change
        if state.solo and state.owner == call.viewer:
            if foreign := changes.keys() - _AT_OWN_TABLE:
                why = "Your own table has the game of a listed one. Name another in `like`."
                raise invalid({name: [why] for name in sorted(foreign)})
            return self.run(call, state, partial(solo.set_up, **changes), what="")
        if foreign := changes.keys() & _AT_OWN_TABLE:
            why = "Except at a player's own table, @me, `like` is fixed and a `client_seed` must come alone."
            raise invalid({name: [why] for name in foreign})
        changes["rules"] = without_nulls(changes.get("rules", {}), variant, hot_seat=state.hot_seat)

        def configure(game: GameStep[Any]) -> None:
            reopens = game.state.status == "closed" != changes.get("status", "closed")
            if reopens and state.private and state.owner == call.viewer:
                private.require_room(call.user.pk)
            management.configure(game, **changes)

        return self.run(call, state, configure, what=describe_changes(changes))

    @operation(
        "delete_table", "Delete a private, a practice or an app's table", answer=None, status=204, callers=_RUNNERS
    )
    def delete(self, call: Call, id: str) -> None:
        """For its owner, its app, or staff. It closes after its round, and goes from all lists. Its history stays."""
        self.run(call, self.look(call, id).state, management.delete, what="Deleted", permission="tables.delete_table")


class Invite(TableEndpoint):
    @operation("renew_invite", "Replace a private table's invite", answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        """For its owner. The old one stops working, and members who are not at the table need the new one."""
        if (state := self.look(call, id).state).owner != call.viewer:
            raise Refusal("forbidden", "Only a private table's owner can renew its invite.")
        return self.run(call, state, partial(privacy.renew_invite, invite=private.new_invite()), what="")


class Removal(fields.Input):
    player = fields.text("Their username. An app may give the external id.", LONGEST_EXTERNAL_ID, required=True)
    reason = fields.text("Why. A kick by staff is logged with it.", LONGEST_REASON)
    example = {"player": "guest"}


class Kick(TableEndpoint):
    @operation("kick", "Remove a player from a table", body=Removal, answer=TableView, callers=_RUNNERS)
    def post(self, call: Call, id: str) -> Answer:
        """For its owner, its app, or staff. They play out their round.

        A private table gets a new invite, and its other members stay.
        """
        name = call.data["player"]
        if call.user is None and (user := Player.objects.filter(app=call.world, external_id=name).first()):
            name = user.username
        kick = partial(management.kick, name=name, by=call.viewer, new_invite=private.new_invite())
        return self.run(call, self.look(call, id).state, kick, what=Deed("Kicked {player}", name))
