"""Watches the tables that this process's clients are waiting on. Each change is read once for all of them."""

import asyncio
import math
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from accounts.models import GroupMember
from accounts.players.services.credentials import revoked_among
from blackjack_api.core import activity
from blackjack_api.core.db.connections import STATEMENT_SECONDS, drop_dead_connections, statement_timeout
from blackjack_api.core.db.sql import ON_POSTGRES, drop_broken_connection
from blackjack_api.core.service_settings import is_under_maintenance
from blackjack_api.core.tasks import keep_running
from tables.live.services.frames import FramedEvent, SharedViews
from tables.live.services.table_changes import READ_FAILURES, TableChange, read_changes
from tables.live.services.waits import Watch, Watcher
from tables.models import Table
from tables.play.services.changes import read_current_table
from tables.play.store import wakeups
from tables.play.store.states import Snapshot
from tables.play.store.topics import read_stamps

T = TypeVar("T")

MAX_LISTENERS = 10_000
_WAKE_BATCH_SIZE = 10
POLL_SECONDS, QUIET_SECONDS = 1, 20
_EARLIER_EVENTS = 100  # kept beside the latest read's; a slower client reads from the database, so memory stays bounded


class TableChannel:
    """The latest snapshot and recent events of one table, shared by all its listeners."""

    def __init__(self, table_id: str) -> None:
        self.table_id = table_id
        self.listeners: set[Listener] = set()
        self.snapshot: Snapshot | None = None
        self.views: SharedViews | None = None
        self._recent: list[FramedEvent] = []

    @property
    def version(self) -> int:
        return self.snapshot.state.version if self.snapshot else -1

    def advance(self, change: TableChange) -> None:
        """Take a later snapshot, with the events that end in it."""
        snapshot, events = change.snapshot, [FramedEvent(event) for event in change.events]
        has_gap = len(events) != snapshot.state.version - self.version
        self._recent = events if has_gap else self._recent[-_EARLIER_EVENTS:] + events
        self.snapshot, self.views = snapshot, SharedViews(snapshot, change.bet_limits)

    def since(self, cursor: int) -> list[FramedEvent] | None:
        """Return the events after `cursor`, or None if some are no longer in memory."""
        skip = len(self._recent) - (self.version - cursor)
        return self._recent[skip:] if skip >= 0 else None


class Listener:
    def __init__(self, watcher: Watcher, channel: TableChannel) -> None:
        self.watcher = watcher
        self.channel = channel
        self.wakeup = asyncio.Event()
        self.closed = False

    @property
    def has_lost_access(self) -> bool:
        return self.channel.snapshot is not None and self.watcher.has_lost_access(self.channel.snapshot.state)

    @property
    def required_group(self) -> tuple[int, str] | None:
        """The viewer and the group that they must stay in. Staff need none, and a live bet may be played out."""
        viewer, credential, snapshot = self.watcher.viewer, self.watcher.credential, self.channel.snapshot
        if not (viewer and credential and credential.app_id and snapshot and (group := snapshot.state.group)):
            return None
        return None if any(seat.bet for seat in snapshot.state.seats_of(viewer)) else (viewer, group)

    def close(self) -> None:
        self.closed = True
        self.wakeup.set()


class Hub:
    def __init__(self) -> None:
        self._channels: dict[str, TableChannel] = {}
        self._watches: dict[str, dict[asyncio.Event, Watch]] = {}
        self._threads = ThreadPoolExecutor(2, "live")
        self._tasks: list[asyncio.Task[None]] = []
        self._outdated: set[TableChannel] = set()
        self._refreshing: asyncio.Task[None] | None = None
        self._closing = False
        self.listeners = 0
        # Each listener holds a file descriptor, and other requests need some too.
        self._max_listeners = min(MAX_LISTENERS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] * 3 // 4)

    @property
    def is_full(self) -> bool:
        return self.listeners >= self._max_listeners

    def start(self) -> None:
        loop = asyncio.get_running_loop()

        def wake_from_any_thread(table_id: str) -> None:
            if (table_id in self._channels or table_id in self._watches) and not self._closing:
                loop.call_soon_threadsafe(self._wake, table_id)

        wakeups.local_listeners.append(wake_from_any_thread)
        self._tasks.append(keep_running("poll for streams", self._poll))
        self._tasks.append(keep_running("poll for maintenance", self._poll_maintenance))
        if ON_POSTGRES:
            # After an outage the pool's connections are dead, and each would otherwise fail one request.
            on_reconnect = partial(self.read, drop_dead_connections)
            listen = partial(wakeups.listen, self._wake, on_reconnect)
            self._tasks.append(keep_running("listener for other processes' changes", listen))

    def close(self) -> None:
        self._closing = True
        for task in self._tasks:
            task.cancel()
        for listener in self._all_listeners():
            listener.close()
        for topic in self._watches:
            self._wake(topic)

    async def wait_for_change(self, watch: Watch, until: float, hang_up: asyncio.Task[None]) -> bool:
        """Wait for a change of the topic or a hang-up. Return False on a timeout or at shutdown."""
        changed, watches = asyncio.Event(), self._watches.setdefault(watch.topic, {})
        watches[changed] = watch
        self.listeners += 1

        def end(_: object) -> None:
            changed.set()

        hang_up.add_done_callback(end)
        try:
            async with asyncio.timeout(0 if self._closing else until - time.monotonic()):
                await self._check_stamps([watch.topic])  # catches a change from before this began to listen
                await changed.wait()
        except TimeoutError:
            return False
        finally:
            hang_up.remove_done_callback(end)
            self.listeners -= 1
            del watches[changed]
            if not watches:
                del self._watches[watch.topic]
        return not self._closing

    async def _check_stamps(self, topics: list[str]) -> None:
        with suppress(*READ_FAILURES):
            for topic, stamp in (await self.read(read_stamps, topics)).items():
                for changed, watch in self._watches.get(topic, {}).items():
                    if watch.stamp != stamp:
                        changed.set()

    @contextmanager
    def listen(self, watcher: Watcher) -> Iterator[Listener]:
        if (channel := self._channels.get(watcher.table_id)) is None:
            channel = self._channels[watcher.table_id] = TableChannel(watcher.table_id)
            self._wake(channel.table_id)
        listener = Listener(watcher, channel)
        listener.closed = self._closing
        channel.listeners.add(listener)
        self.listeners += 1
        try:
            yield listener
        finally:
            self.listeners -= 1
            channel.listeners.remove(listener)
            if not channel.listeners:
                del self._channels[channel.table_id]

    async def read(self, query: Callable[..., T], *arguments: Any) -> T:
        def run() -> T:
            with suppress(Exception):  # the query will then hit the same error, and report it
                drop_broken_connection()  # each thread keeps its connection from one read to the next
            with statement_timeout(STATEMENT_SECONDS):
                return query(*arguments)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)

    def _all_listeners(self) -> list[Listener]:
        return [listener for channel in self._channels.values() for listener in channel.listeners]

    def _wake(self, table_id: str) -> None:
        for changed in self._watches.get(table_id, ()):
            changed.set()
        if channel := self._channels.get(table_id):
            self._outdated.add(channel)
            if self._refreshing is None or self._refreshing.done():
                self._refreshing = asyncio.create_task(self._refresh())

    async def _refresh(self) -> None:
        """Read the changes of all outdated tables together. After a failure, `_poll` tries again."""
        while self._outdated:
            channels, self._outdated = {each.table_id: each for each in self._outdated if each.listeners}, set()
            changes = await self.read(read_changes, {key: each.version for key, each in channels.items()})
            if len(changes) < len(channels):
                activity.note_change()
            woken = 0
            for table_id, change in changes.items():
                channels[table_id].advance(change)
                for listener in list(channels[table_id].listeners):
                    listener.wakeup.set()
                    if (woken := woken + 1) % _WAKE_BATCH_SIZE == 0:
                        await asyncio.sleep(0)  # lets other requests run between the writes to a large audience

    async def _poll(self) -> None:
        """Poll for changes whose wake-up was lost, and end the streams of those who may no longer read them."""
        polled_at = -math.inf
        while True:
            await asyncio.sleep(POLL_SECONDS)
            for listener in self._all_listeners():
                if listener.watcher.expires_at <= time.time():
                    listener.close()
            if not activity.should_poll(polled_at, QUIET_SECONDS):
                continue
            polled_at = time.monotonic()
            if self._watches:
                await self._check_stamps(list(self._watches))
            if not (listeners := self._all_listeners()):
                continue
            callers = {each.watcher.credential for each in listeners if each.watcher.credential}
            groups = {each: required for each in listeners if (required := each.required_group)}
            try:
                versions = await self.read(_read_versions, list(self._channels))
                revoked = await self.read(revoked_among, callers)
                left = await self.read(_not_members, set(groups.values())) if groups else set()
            except READ_FAILURES:
                polled_at = -math.inf
                continue
            for listener in listeners:
                watcher = listener.watcher
                is_refused = watcher.credential in revoked or groups.get(listener) in left
                if is_refused or watcher.table_id not in versions:
                    listener.close()
            for table_id, channel in self._channels.items():
                if versions.get(table_id, -1) > channel.version:
                    self._wake(table_id)

    async def _poll_maintenance(self) -> None:
        """Have the watched tables announce that maintenance began or ended. Any other does so when it is next used."""
        was_on, polled_at = False, -math.inf
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if not ((self._channels or self._watches) and activity.should_poll(polled_at, QUIET_SECONDS)):
                continue
            polled_at = time.monotonic()
            try:
                is_on = await self.read(is_under_maintenance)
            except READ_FAILURES:
                polled_at = -math.inf
                continue
            for topic in list(self._watches) if was_on and not is_on else ():  # a player may be awaited for a bet
                self._wake(topic)
            was_on = is_on
            for channel in list(self._channels.values()):
                state = channel.snapshot.state if channel.snapshot else None
                if state and state.status == "open" and state.maintenance_announced != is_on:
                    with suppress(*READ_FAILURES):
                        await self.read(read_current_table, channel.table_id, None)


def _not_members(memberships: set[tuple[int, str]]) -> set[tuple[int, str]]:
    """Return those of the pairs of a player and a group in which the player is not in the group."""
    players, names = {player for player, _ in memberships}, {name for _, name in memberships}
    return memberships - set(
        GroupMember.objects.filter(player__in=players, name__in=names).values_list("player", "name")
    )


def _read_versions(table_ids: list[str]) -> dict[str, int]:
    return dict(Table.objects.filter(pk__in=table_ids).values_list("pk", "version"))
