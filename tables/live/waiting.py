"""Answers that ask the server to wait. Django checks the request and returns one; the waiting takes no thread."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpResponse, HttpResponseBase

from accounts.credentials import Credential, credential_of
from blackjack_api.core import fields
from blackjack_api.core.endpoints import RESUMED, Call, respond
from tables.store.states import Snapshot

LONGEST_WAIT = 30


class Watcher(NamedTuple):
    table_id: str
    viewer: int | None
    credential: Credential | None


class Hold(NamedTuple):
    """Ask Django again once the table is `ready`, or after `seconds`."""

    watcher: Watcher
    seconds: float
    ready: Callable[[Snapshot], bool]


class Subscription(NamedTuple):
    """Keep the response open, and add the events after `after`."""

    watcher: Watcher
    after: int
    with_views: bool


def wait_field(until: str) -> fields.Parsed:
    return fields.number(f"Hold the answer for up to so many seconds, until {until}.", 0, LONGEST_WAIT)


def hold_unless_ready(
    call: Call, snapshot: Snapshot, ready: Callable[[Snapshot], bool], answer: object
) -> HttpResponseBase:
    response = respond(answer)
    if call.data.get("wait") and RESUMED not in call.request.META and not ready(snapshot):
        watcher = Watcher(snapshot.state.id, call.viewer, credential_of(call))
        response.waiting = Hold(watcher, call.data["wait"], ready)  # type: ignore[attr-defined]
    return response


def open_stream(opening: bytes, subscription: Subscription) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = HttpResponse(opening, "text/event-stream", headers=headers)
    response.waiting = subscription  # type: ignore[attr-defined]
    return response
