"""The endpoint from which an app reads its events."""

from typing import Annotated, Any

from django.http import HttpResponseBase
from msgspec import Struct

from accounts.integrations.api.endpoints import app_operation
from accounts.integrations.services import feed
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, respond
from blackjack_api.values.events import described_as
from tables.live.api.waiting import hold_while_empty, wait_field
from tables.play.store.topics import app_topic

LATEST = "latest"


def _cursor_field(help_text: str) -> fields.Parsed:
    number = fields.integer("")

    def parse(value: object) -> object:
        return LATEST if str(value).strip().lower() == LATEST else number.parse(value)

    return fields.Parsed(parse, {"oneOf": [number.schema, {"type": "string", "enum": [LATEST]}]}, help_text)


class FeedQuerySerializer(fields.InputSerializer):
    after = _cursor_field(
        "The `last` of the previous response. By default the feed starts at its oldest event."
        " With `latest`, the response comes at once, with no events and the present cursor."
    )
    limit = fields.integer(f"The most events to return; {feed.PAGE} unless given.", 1, feed.PAGE)
    wait = wait_field("there is an event")


class FeedPage(Struct):
    """A page of events, oldest first. Send `last` as `after` to get the next page."""

    results: list[Annotated[Any, described_as("AppEvent")]]
    last: int


class AppEventsEndpoint(Endpoint):
    @app_operation("list_app_events", "Read an app's events", query=FeedQuerySerializer, response=FeedPage)
    def get(self, context: RequestContext) -> HttpResponseBase:
        """A reader that always sends the previous `last` as `after` misses no event, and sees none twice."""
        app, after, limit = context.credential.app_id, context.data.get("after"), context.data.get("limit", feed.PAGE)
        if after == LATEST:  # it never waits, since it would then skip the event that ended the wait
            return respond(FeedPage([], feed.latest_cursor(app)))
        return hold_while_empty(context, app_topic(app), lambda: FeedPage(*feed.read_feed(app, after, limit)))
