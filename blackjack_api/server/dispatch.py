"""Gives each request to its lane, or refuses it if too many wait there, and sends the answer."""

import asyncio
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings

from blackjack_api.core import uptime
from blackjack_api.core.api.middleware import ARRIVED, LANE
from blackjack_api.core.api.paging import GIVE_WAY
from blackjack_api.core.api.throttles import CALLER, RESUMED
from blackjack_api.core.db.group_commit.groups import LeftConvoy
from blackjack_api.core.db.transactions import busy
from blackjack_api.server.heartbeat import Heartbeat
from blackjack_api.server.pools import Lane, Lanes, is_write, table_changed_by
from blackjack_api.server.wsgi_adapter import Reply, Send, call_django, django_handler, error_reply, start_reply
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import APP_KEY_PREFIX

PATIENCE_SECONDS = 10  # for a free thread; without a limit, a backlog would outlive its cause
MAX_WAITING = 1000  # of moves for one table, and of one app's requests for a lane


class _Line:
    """The moves that wait for one table."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.arrivals: list[float] = []
        self.failed_at = 0.0


class _Door:
    """The requests of one app's key for one lane."""

    def __init__(self) -> None:
        self.places = asyncio.Semaphore(settings.REQUEST_THREADS + 1)
        self.waiting = 0


class Dispatcher:
    def __init__(self) -> None:
        django_handler()  # now, so that no request waits for it
        self.lanes = Lanes()
        self.heartbeat = Heartbeat(self.lanes.moves)
        self._lines: dict[str, _Line] = {}
        self._doors: WeakValueDictionary[tuple[str, str], _Door] = WeakValueDictionary()
        self._refusing = asyncio.Lock()

    async def ask(self, environ: dict[str, Any]) -> Reply:
        if table_id := table_changed_by(environ):
            return await self._ask_in_line(table_id, environ)
        return await self._ask(self.lanes.for_request(environ), environ)

    async def _ask_in_line(self, table_id: str, environ: dict[str, Any]) -> Reply:
        """A table's moves go one by one, as they arrived. So a table that is locked takes up only one thread."""
        if (line := self._lines.get(table_id)) is None:
            line = self._lines[table_id] = _Line()
            uptime.waiting_moves[table_id] = line.arrivals
        line.arrivals.append(arrived := environ[ARRIVED])
        try:
            if len(line.arrivals) > MAX_WAITING:
                reply = error_reply(environ, _overloaded(self.lanes.moves))
            else:
                async with line.turn:
                    if line.failed_at > arrived:  # each would otherwise wait out the same trouble in turn
                        reply = error_reply(environ, busy())
                    elif (reply := await self._ask(self.lanes.moves, environ)).response.status_code == 503:
                        line.failed_at = time.monotonic()
            if reply.response.status_code == 503:
                uptime.note_outage(table_id, arrived)
            return reply
        finally:
            line.arrivals.remove(arrived)
            if not line.arrivals:
                del self._lines[table_id], uptime.waiting_moves[table_id]

    async def _ask(self, lane: Lane, environ: dict[str, Any]) -> Reply:
        """An app has many users behind one key. It gets few places in a lane, and the rest of it waits outside."""
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        if APP_KEY_PREFIX not in (key := environ.get("HTTP_AUTHORIZATION", "")):
            return await self._ask_in_lane(lane, environ, give_up_at)
        door = self._doors.setdefault((lane.name, key.split()[-1]), _Door())
        if door.waiting >= MAX_WAITING:
            return await self.refuse(environ, _overloaded(lane))
        door.waiting += 1
        try:
            async with door.places:
                return await self._ask_in_lane(lane, environ, give_up_at)
        finally:
            door.waiting -= 1

    async def _ask_in_lane(self, lane: Lane, environ: dict[str, Any], give_up_at: float) -> Reply:
        if lane.is_full:
            return await self.refuse(environ, _overloaded(lane))
        if self._would_fail(environ):
            return await self.refuse(environ, _no_writes())
        environ[LANE] = lane.name
        if lane is not self.lanes.moves:
            environ[GIVE_WAY] = self.lanes.moves.let_pass

        def answer() -> Reply:
            if lane is not self.lanes.moves:
                self.lanes.moves.let_pass()
            if self._would_fail(environ):  # the heartbeat failed while this waited for a thread
                return error_reply(environ, _no_writes())
            return call_django(environ) if time.monotonic() < give_up_at else error_reply(environ, _overloaded(lane))

        def answer_in_convoy() -> Reply | None:
            try:
                return answer()
            except LeftConvoy:
                return None

        if lane is self.lanes.moves and self.lanes.may_ride(environ):
            if reply := await self.lanes.convoys.run(answer_in_convoy):
                return reply
            environ["wsgi.input"].seek(0)
            if CALLER in environ:  # it has been counted against the rate limit
                environ[RESUMED] = True
        return await lane.run(answer)

    def _would_fail(self, environ: dict[str, Any]) -> bool:
        """While the heartbeat fails, a write would only hold a thread and a connection, and then fail too."""
        return self.heartbeat.is_failing and is_write(environ)

    async def refuse(self, environ: dict[str, Any], error: ServiceError) -> Reply:
        """One by one, since a burst of refusals would otherwise keep the event loop from moves."""
        async with self._refusing:
            await self.lanes.moves.let_pass_on_loop()
            return error_reply(environ, error)

    async def deliver(
        self, reply: Reply, send: Send, lane: Lane | None = None, has_hung_up: Callable[[], bool] = lambda: False
    ) -> None:
        response: Any = reply.response
        await start_reply(send, response.status_code, reply.headers)
        if not response.streaming:
            await send({"type": "http.response.body", "body": response.content})
            return
        # A thread is borrowed for each piece, so a slow reader holds none.
        lane, pieces = lane or self.lanes.general, iter(response)
        try:
            while not has_hung_up() and (piece := await lane.run(lambda: next(pieces, None))) is not None:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            await self.lanes.general.run(response.close)


def _no_writes() -> ServiceError:
    return ServiceError("busy", "The database takes no changes at the moment. Nothing was done; try again.")


def _overloaded(lane: Lane) -> ServiceError:
    return ServiceError(
        "busy", f"Too many requests of this kind ({lane.name}) are waiting. Nothing was done; try again."
    )
