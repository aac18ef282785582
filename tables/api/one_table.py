"""Watching and changing a table."""

from collections.abc import Callable
from typing import Any, get_args

from django.http import HttpResponseBase, HttpResponseNotModified
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, operation
from blackjack_api.api.idempotency import Answer
from blackjack_api.api.problems import NO_STORE
from blackjack_api.api.schema import answer_header
from blackjack_api.core.action_log import LONGEST_REASON
from tables.api.access import TableEndpoint
from tables.api.rule_changes import rules_field, without_nulls
from tables.engine import management
from tables.engine.commands import offer_to
from tables.engine.events import TableStatus
from tables.engine.variant import GameStep
from tables.live.waiting import hold_unless_ready, wait_field
from tables.models import LONGEST_NAME
from tables.presenters.table_view import table_view
from tables.presenters.types import TableView
from tables.services.operations import describe_changes, operate
from tables.store.states import Snapshot


class TableChanges(fields.Input):
    name = fields.text("The name on show.", LONGEST_NAME)
    rules = rules_field()
    status = fields.choice("Pausing or closing lets the running round finish.", get_args(TableStatus))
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
        tag = f'"{state.version}-{viewer or 0}-{state.shoe.commitment[:8]}"'
        unchanged = tag in call.request.headers.get("If-None-Match", "")
        answer = HttpResponseNotModified(headers=NO_STORE) if unchanged else table_view(snapshot, viewer)
        response = hold_unless_ready(call, snapshot, _worth_waking(snapshot, viewer), answer)
        response["ETag"], response["Vary"] = f"W/{tag}", "Authorization, Cookie"
        return response

    @operation("change_table", "Change a table's name, rules or status", body=TableChanges, answer=TableView)
    def patch(self, call: Call, id: str) -> Answer:
        """For staff, or a practice table's owner. Once a bet is down, new rules wait in `pending_rules`."""
        changes = dict(call.data)
        reason = changes.pop("reason", "")
        variant, state, _ = self.look(call, id)  # needs no lock: a table's variant, kind and owner never change
        changes["rules"] = without_nulls(changes.get("rules", {}), variant, hot_seat=state.hot_seat)

        def configure(game: GameStep[Any]) -> None:
            management.configure(game, **changes)

        if state.owner == call.viewer:
            return self.change(call, id, configure)
        return operate(id, configure, actor=call.user.pk, what=describe_changes(changes), reason=reason)
