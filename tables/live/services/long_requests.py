"""Serves one waiting client: a long poll until its table is ready, or a stream for as long as it reads."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from blackjack_api.values.views import TableView
from tables.live.services.frames import KEEP_ALIVE, FramedEvent
from tables.live.services.hub import Hub, Listener
from tables.live.services.table_changes import READ_FAILURES
from tables.live.services.waits import Hold, Subscription
from tables.play.services.changes import read_current_table
from tables.play.store.states import read_page


class LongRequest:
    def __init__(self, hub: Hub, listener: Listener) -> None:
        self._hub = hub
        self._listener = listener
        self._seen_at = monotonic()
        self._last_view: TableView | None = None  # the one that the client's next patch starts from

    async def hold(self, hold: Hold) -> None:
        listener, until = self._listener, monotonic() + hold.seconds
        while not (listener.closed or listener.has_lost_access) and monotonic() < until:
            if listener.channel.snapshot and hold.ready(listener.channel.snapshot):
                return
            await self._wait(until)

    async def stream(self, subscription: Subscription, write: Callable[[bytes], Awaitable[None]]) -> None:
        listener, cursor, ping_at = self._listener, subscription.after, monotonic() + subscription.keep_alive_seconds
        while not listener.closed:
            listener.closed = listener.has_lost_access  # they still get the events that tell them why
            if listener.channel.version > cursor:
                try:
                    cursor, text = await self._frames_after(cursor, subscription)
                except READ_FAILURES:
                    return  # the client resumes from its last event
                await write(text)
                if subscription.with_patches:
                    ping_at = monotonic() + subscription.keep_alive_seconds
            elif monotonic() >= ping_at:
                ping_at = monotonic() + subscription.keep_alive_seconds
                await write(KEEP_ALIVE)
            elif not listener.closed:
                await self._wait(ping_at)

    async def _frames_after(self, cursor: int, subscription: Subscription) -> tuple[int, bytes]:
        """Return the new cursor, and the frames that lead to it."""
        channel, viewer = self._listener.channel, self._listener.watcher.viewer
        version, events = channel.version, channel.since(cursor)
        if events is None:
            if (page := await self._hub.read(read_page, channel.table_id, cursor, version)) is None:
                return channel.version, self._view_frame(as_patch=False)
            events = [FramedEvent(event) for event in page]
        cursor, text = events[-1].event.number, b"".join(event.for_viewer(viewer) for event in events)
        if subscription.with_views and cursor == channel.version:
            text += self._view_frame(as_patch=subscription.with_patches)
        return cursor, text

    def _view_frame(self, *, as_patch: bool) -> bytes:
        views, watcher = self._listener.channel.views, self._listener.watcher
        assert views is not None
        framed = views.for_viewer(watcher.viewer, watcher.credential.app_id if watcher.credential else None)
        earlier, self._last_view = self._last_view, framed.view
        return framed.patch_from(earlier) if as_patch and earlier else framed.whole

    async def _wait(self, until: float) -> None:
        """Sleep until the table changes. Meanwhile, keep the viewer's place in its queue."""
        listener = self._listener
        table_id, viewer = listener.watcher.table_id, listener.watcher.viewer
        snapshot = listener.channel.snapshot
        if viewer and snapshot and snapshot.state.queue_entry(viewer):
            due = self._seen_at + min(snapshot.state.rules.idle_seconds / 4, 5)
            if monotonic() >= due:
                self._seen_at = monotonic()
                with suppress(*READ_FAILURES):
                    await self._hub.read(read_current_table, table_id, viewer)
                return
            until = min(until, due)
        timer = asyncio.get_running_loop().call_later(until - monotonic(), listener.wakeup.set)
        await listener.wakeup.wait()
        listener.wakeup.clear()
        timer.cancel()
