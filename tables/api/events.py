"""Reading a table's events."""

from msgspec import Struct

from blackjack_api.core import fields
from blackjack_api.core.endpoints import Call, Endpoint, operation
from tables.services.changes import look_at_table
from tables.shapes import AnyEvent
from tables.store.event_log import PAGE, read_events
from tables.view import event_view


class EventQuery(fields.Input):
    after = fields.whole("Give the events after this id: a view's `version`, or the `last` of an earlier answer.")


class EventPage(Struct):
    """Up to 500 events, oldest first. Ask again with `last` as `after`."""

    results: list[AnyEvent]
    last: int


class Events(Endpoint):
    @operation("list_events", "Read what has happened at a table", query=EventQuery, answer=EventPage, public=True)
    def get(self, call: Call, id: str) -> EventPage:
        after, version = call.data.get("after", 0), look_at_table(id, call.viewer).state.version
        last = min(version, after + PAGE)
        return EventPage([event_view(event, call.viewer) for event in read_events(id, after, last)], last)
