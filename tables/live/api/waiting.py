"""Responses whose `waiting` attribute asks the server to wait, without a thread, once Django has returned them."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.http import HttpResponse, HttpResponseBase

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext, respond
from blackjack_api.core.api.middleware import ARRIVED
from blackjack_api.core.api.throttles import RESUMED
from tables.engine.membership import admits
from tables.engine.state import State
from tables.live.services.waits import Hold, Subscription, Watch, Watcher
from tables.play.store.states import Snapshot
from tables.play.store.topics import read_stamps

T = TypeVar("T")

MAX_WAIT_SECONDS = 30


def watcher_for(context: RequestContext, seen: State[Any], invite: str | None) -> Watcher:
    """Describe a caller who was allowed to see a table, with a check for whether they have since lost access."""
    viewer, version = context.viewer, seen.version
    came_as_staff = not admits(seen, viewer, invite)

    def has_lost_access(state: State[Any]) -> bool:
        return state.version > version and not came_as_staff and not admits(state, viewer, invite)

    return Watcher(seen.id, viewer, context.credential, has_lost_access)


def hold_while_empty(context: RequestContext, topic: str, read: Callable[[], Any]) -> HttpResponseBase:
    """Respond with what `read` returns. If its `results` are empty, a long poll first waits for the topic."""
    seconds = context.data.get("wait")
    stamp = read_stamps([topic])[topic] if seconds else 0  # before the read, so that no later change is missed
    response = respond(body := read())
    if seconds and not body.results:
        response.waiting = Watch(topic, stamp, seconds)  # type: ignore[attr-defined]
    return response


def wait_field(until: str) -> fields.Parsed:
    return fields.number(f"Delay the response for up to this many seconds, until {until}.", 0, MAX_WAIT_SECONDS)


def hold_unless_ready(
    context: RequestContext, snapshot: Snapshot, invite: str | None, ready: Callable[[Snapshot], bool], body: object
) -> HttpResponseBase:
    """Respond with `body`. A long poll first waits until the table is `ready`."""
    response = respond(body)
    if context.data.get("wait") and RESUMED not in context.request.META and not ready(snapshot):
        watcher = watcher_for(context, snapshot.state, invite)
        response.waiting = Hold(watcher, context.data["wait"], ready)  # type: ignore[attr-defined]
    return response


def when_done(context: RequestContext, work: Future[T], present: Callable[[T], object]) -> object:
    """Present the result of `work`. Our server repeats the request when it is done; any other blocks this thread."""
    if work.done() or RESUMED in context.request.META or ARRIVED not in context.request.META:
        return present(work.result())
    response = HttpResponse(status=202)
    response.waiting = work  # type: ignore[attr-defined]
    return response


def open_stream(opening: bytes, subscription: Subscription) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = HttpResponse(opening, "text/event-stream", headers=headers)
    response.waiting = subscription  # type: ignore[attr-defined]
    return response
