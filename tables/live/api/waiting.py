"""Answers that ask the server to wait, and the frames that a stream then sends.

Django checks the request and returns such an answer; the waiting takes no thread.
"""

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
    """Describe a caller who has been allowed to see a table, and who will lose that if they are shut out later."""
    viewer, version = context.viewer, seen.version
    came_as_staff = not admits(seen, viewer, invite)

    def is_shut_out(state: State[Any]) -> bool:
        return state.version > version and not came_as_staff and not admits(state, viewer, invite)

    return Watcher(seen.id, viewer, context.credential, is_shut_out)


def hold_while_empty(context: RequestContext, topic: str, read: Callable[[], Any]) -> HttpResponseBase:
    """`read` gives an answer that has `results`."""
    seconds = context.data.get("wait")
    stamp = read_stamps([topic])[topic] if seconds else 0  # first, so that what comes after the reading is news
    response = respond(answer := read())
    if seconds and not answer.results:
        response.waiting = Watch(topic, stamp, seconds)  # type: ignore[attr-defined]
    return response


def wait_field(until: str) -> fields.Parsed:
    return fields.number(f"Hold the answer for up to so many seconds, until {until}.", 0, MAX_WAIT_SECONDS)


def hold_unless_ready(
    context: RequestContext, watcher: Watcher, snapshot: Snapshot, ready: Callable[[Snapshot], bool], answer: object
) -> HttpResponseBase:
    response = respond(answer)
    if context.data.get("wait") and RESUMED not in context.request.META and not ready(snapshot):
        response.waiting = Hold(watcher, context.data["wait"], ready)  # type: ignore[attr-defined]
    return response


def when_done(context: RequestContext, work: Future[T], answer: Callable[[T], object]) -> object:
    """Our server asks again once the work is done. Under any other, as in a test, this thread waits."""
    if work.done() or RESUMED in context.request.META or ARRIVED not in context.request.META:
        return answer(work.result())
    response = HttpResponse(status=202)
    response.waiting = work  # type: ignore[attr-defined]
    return response


def open_stream(opening: bytes, subscription: Subscription) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = HttpResponse(opening, "text/event-stream", headers=headers)
    response.waiting = subscription  # type: ignore[attr-defined]
    return response
