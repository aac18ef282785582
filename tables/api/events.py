"""Following a table: its events by the page, by long poll, or as a stream."""

from contextlib import suppress

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from msgspec import Struct

from accounts.credentials import credential_of
from blackjack_api.core import fields
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.openapi import reference
from blackjack_api.core.scalars import parse_whole
from tables.live import frames
from tables.live.waiting import Subscription, Watcher, hold_unless_ready, open_stream, wait_field
from tables.services.changes import look_at_table
from tables.shapes import AnyEvent
from tables.store.event_log import read_page
from tables.view import event_view, snapshot_event


class EventQuery(fields.Input):
    after = fields.whole("Give the events after this id: a view's `version`, or the `last` of an earlier answer.")
    wait = wait_field("there is an event")


class EventPage(Struct):
    """Up to 500 events, oldest first; or one `snapshot`, if they have been pruned. Ask next for those after `last`."""

    results: list[AnyEvent]
    last: int


class StreamQuery(fields.Input):
    after = fields.whole("Resume after this id. A Last-Event-ID header wins over it.")
    views = fields.flag("Send a fresh `snapshot` after each bunch of events, so that you need not apply them yourself.")


class Events(Endpoint):
    @operation("list_events", "Read what has happened at a table", query=EventQuery, answer=EventPage, public=True)
    def get(self, call: Call, id: str) -> HttpResponseBase:
        after, snapshot = call.data.get("after", 0), look_at_table(id, call.viewer)
        version = snapshot.state.version
        if (events := read_page(id, after, version)) is None:
            page = EventPage([snapshot_event(snapshot, call.viewer)], version)
        else:
            page = EventPage(
                [event_view(event, call.viewer) for event in events], events[-1].number if events else version
            )
        return hold_unless_ready(call, snapshot, lambda now: now.state.version > after, page)


class Stream(Endpoint):
    @operation(
        "stream",
        "Follow a table as Server-Sent Events",
        query=StreamQuery,
        answer=None,
        public=True,
        headers=[OpenApiParameter("Last-Event-ID", str, OpenApiParameter.HEADER, description="Resume after this id.")],
        other_answers={(200, "text/event-stream"): OpenApiResponse(reference("StreamFrame"), "The stream.")},
    )
    def get(self, call: Call, id: str) -> HttpResponseBase:
        """First a `snapshot` with the view, unless you resume. Then each event, named by its `type`, with its `id`."""
        snapshot, after = look_at_table(id, call.viewer), call.data.get("after")
        version, opening = snapshot.state.version, frames.COMMENT
        # An EventSource gives up for good on an error, so a cursor that is no good just starts afresh.
        with suppress(ValueError):
            after = parse_whole(call.request.headers.get("Last-Event-ID"), 0, fields.LARGEST_NUMBER)
        if after is None or after > version:
            after, opening = version, frames.snapshot_frame(snapshot, call.viewer)
        watcher = Watcher(id, call.viewer, credential_of(call))
        return open_stream(opening, Subscription(watcher, after, call.data.get("views", False)))
