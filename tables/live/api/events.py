"""Endpoints for a table's events: a page at a time, by long poll, or as a stream."""

from contextlib import suppress
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from msgspec import Struct

from accounts.players.services.tickets import Ticket
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.api.schema import reference
from blackjack_api.values.scalars import parse_integer
from blackjack_api.values.times import format_instant
from blackjack_api.values.views import AnyEvent, SnapshotEvent
from tables.engine.state import State
from tables.live.api.tickets import TicketAuthentication
from tables.live.api.waiting import hold_unless_ready, open_stream, wait_field, watcher_for
from tables.live.services.frames import KEEP_ALIVE, snapshot_frame
from tables.live.services.waits import Subscription
from tables.play.api.access import TableEndpoint, view_for
from tables.play.presenters.table_view import event_view
from tables.play.store.states import read_page

KEEP_ALIVE_SECONDS = 15


class EventQuerySerializer(fields.InputSerializer):
    after = fields.integer("Give the events after this id: a view's `version`, or the `last` of an earlier page.")
    wait = wait_field("there is an event")


class EventPage(Struct):
    """Up to 500 events, oldest first; or one `snapshot`, if they have been pruned. Ask next for those after `last`."""

    results: list[AnyEvent]
    last: int


class StreamQuerySerializer(fields.InputSerializer):
    after = fields.integer("Resume after this id. A Last-Event-ID header wins over it.")
    views = fields.boolean("Send a fresh `snapshot` after each batch of events, so that you need not apply them.")
    patches = fields.boolean(
        "As `views`, but in far fewer bytes: after the first such `snapshot`, most are replaced by a `patch`."
        " Each frame is then a `PatchedStreamFrame`, and comments come only while nothing else does."
    )
    keep_alive = fields.integer(
        f"The seconds between comments, whose absence shows a dead connection. Without it: {KEEP_ALIVE_SECONDS}.",
        1,
        KEEP_ALIVE_SECONDS,
    )
    ticket = fields.text("In place of a token. POST /tables/{id}/stream-ticket gives an address that has one.", 1000)


class EventsEndpoint(TableEndpoint):
    @operation(
        "list_events", "Read what has happened at a table", query=EventQuerySerializer, response=EventPage, public=True
    )
    def get(self, context: RequestContext, id: str) -> HttpResponseBase:
        after, snapshot = context.data.get("after", 0), self.read_snapshot(context, id)
        version = snapshot.state.version
        if (events := read_page(id, after, version)) is None:
            fresh_start = SnapshotEvent(version, format_instant(snapshot.now), view_for(context, snapshot))
            page = EventPage([fresh_start], version)
        else:
            last = events[-1].number if events else version
            page = EventPage([event_view(event, context.viewer) for event in events], last)
        return hold_unless_ready(context, snapshot, self.invite, lambda now: now.state.version > after, page)


class StreamEndpoint(TableEndpoint):
    scheduling = Scheduling(pool="streams")
    authentication_classes = (TicketAuthentication, *TableEndpoint.authentication_classes)
    ticket: Ticket | None = None

    def _guard(self, state: State[Any]) -> None:
        # A ticket has only a digest of its invite, because the invite itself would also give a seat.
        if self.ticket and state.membership and self.ticket.was_made_with(state.membership.invite):
            self.invite = state.membership.invite
        super()._guard(state)

    @operation(
        "stream",
        "Follow a table as Server-Sent Events",
        query=StreamQuerySerializer,
        response=None,
        public=True,
        headers=[OpenApiParameter("Last-Event-ID", str, OpenApiParameter.HEADER, description="Resume after this id.")],
        other_responses={(200, "text/event-stream"): OpenApiResponse(reference("StreamFrame"), "The stream.")},
    )
    def get(self, context: RequestContext, id: str) -> HttpResponseBase:
        """First a `snapshot` with the view, unless you resume. Then each event, named by its `type`, with its `id`."""
        snapshot, after = self.read_snapshot(context, id), context.data.get("after")
        version, opening = snapshot.state.version, KEEP_ALIVE
        # An EventSource gives up for good on an error, so a malformed header is ignored.
        with suppress(ValueError):
            after = parse_integer(context.request.headers.get("Last-Event-ID"), 0, fields.MAX_NUMBER)
        if after is None or after > version:
            after, opening = version, snapshot_frame(view_for(context, snapshot))
        watcher = watcher_for(context, snapshot.state, self.invite)
        if self.ticket:
            watcher = watcher._replace(expires_at=self.ticket.expires_at)
        keep_alive = context.data.get("keep_alive", KEEP_ALIVE_SECONDS)
        with_patches = context.data.get("patches", False)
        with_views = with_patches or context.data.get("views", False)
        return open_stream(opening, Subscription(watcher, after, with_views, with_patches, keep_alive))
