"""Runs each request on the worker pool that its view asks for, or refuses it if too many are waiting there."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings

from blackjack_api.core import uptime
from blackjack_api.core.api.middleware import ARRIVED, POOL
from blackjack_api.core.api.routing import DEFAULT_SCHEDULING, Scheduling, resolve_path
from blackjack_api.core.api.throttles import CALLER, RESUMED
from blackjack_api.core.db.connections import STATEMENT_SECONDS
from blackjack_api.core.db.group_commit import RetryAlone
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.server.heartbeat import Heartbeat
from blackjack_api.server.pools import GroupCommitPool, WorkerPool
from blackjack_api.server.wsgi_adapter import Reply, Send, call_django, django_handler, error_reply, start_reply
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import APP_KEY_PREFIX, ME

Environ = dict[str, Any]
UntilDisconnected = Callable[[], Coroutine[Any, Any, None]]

THREAD_WAIT_SECONDS = 10  # for a free thread; without a limit, a backlog would outlive its cause
# A change that has waited this long is dropped if its caller has hung up: they have probably sent it again, and
# working off such copies would keep the table behind. Any sooner, a page that closes would lose its last request.
ABANDONED_SECONDS = 1
STREAM_WAIT_SECONDS = 60  # thousands may reconnect at once, and a browser's EventSource does not retry a refusal
MAX_WAITING = 1000  # changes of one table, and requests of one app for one pool


class _TableQueue:
    """The changes that wait for one table."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.arrivals: list[float] = []
        self.failed_at = 0.0


class _AppQueue:
    """The requests of one app's key for one pool."""

    def __init__(self) -> None:
        self.semaphore = asyncio.Semaphore(settings.REQUEST_THREADS + 1)
        self.length = 0


class Dispatcher:
    def __init__(self) -> None:
        django_handler()  # loads the middleware now, so that no request waits for that
        threads = settings.REQUEST_THREADS + settings.SPARE_THREADS
        self.pools = {
            "moves": WorkerPool("moves", threads, capacity=2000, statement_seconds=STATEMENT_SECONDS),
            "general": WorkerPool("general", threads, capacity=10_000),
            "streams": WorkerPool("streams", 1, capacity=10_000),  # one thread, so that a rush cannot crowd out moves
            "heavy": WorkerPool("heavy", 1, capacity=64),
            "passwords": WorkerPool("passwords", 1, capacity=24),
            "providers": WorkerPool("providers", 2, capacity=64),  # these wait for outside sign-in providers
        }
        self._group_commit = GroupCommitPool("moves", capacity=2000)
        self.heartbeat = Heartbeat(self.pools["moves"])
        self._table_queues: dict[str, _TableQueue] = {}
        self._app_queues: WeakValueDictionary[tuple[str, str], _AppQueue] = WeakValueDictionary()
        self._refusing = asyncio.Lock()

    async def dispatch(self, environ: Environ, until_disconnected: UntilDisconnected | None = None) -> Reply:
        """Return Django's reply to a request."""
        match = resolve_path(environ["PATH_INFO"])[1]
        view = getattr(match.func, "cls", match.func) if match else None  # DRF keeps a view's class in `cls`
        scheduling: Scheduling = getattr(view, "scheduling", DEFAULT_SCHEDULING)
        if match and scheduling.changes_table and scheduling.is_write(environ):
            name = _queue_name(match.kwargs["id"], environ)
            return await self._in_table_queue(name, scheduling, environ, until_disconnected)
        return await self._in_app_queue(scheduling, environ)

    async def _in_table_queue(
        self, name: str, scheduling: Scheduling, environ: Environ, until_disconnected: UntilDisconnected | None
    ) -> Reply:
        """Run a table's changes one by one, as they arrived. A table that is locked then takes up only one thread."""
        if (queue := self._table_queues.get(name)) is None:
            queue = self._table_queues[name] = _TableQueue()
            uptime.waiting_moves[name] = queue.arrivals
        disconnected = asyncio.create_task(until_disconnected()) if until_disconnected and queue.arrivals else None
        queue.arrivals.append(arrived := environ[ARRIVED])
        try:
            if len(queue.arrivals) > MAX_WAITING:
                reply = error_reply(environ, ServiceError("overloaded", pool="moves"))
            else:
                async with queue.lock:
                    if queue.failed_at > arrived:  # fail fast, or each queued change would time out in turn
                        reply = error_reply(environ, ServiceError("database_busy"))
                    elif disconnected and disconnected.done() and time.monotonic() > arrived + ABANDONED_SECONDS:
                        reply = error_reply(environ, ServiceError("overloaded", pool="moves"))
                    elif (reply := await self._in_app_queue(scheduling, environ)).response.status_code == 503:
                        queue.failed_at = time.monotonic()
            if reply.response.status_code == 503:
                uptime.note_outage(name, arrived)
            return reply
        finally:
            if disconnected:
                disconnected.cancel()
            queue.arrivals.remove(arrived)
            if not queue.arrivals:
                del self._table_queues[name], uptime.waiting_moves[name]

    async def _in_app_queue(self, scheduling: Scheduling, environ: Environ) -> Reply:
        """Limit an app to a few threads of a pool, since it has many users behind one key."""
        pool = self.pools[scheduling.pool_for(environ)]
        give_up_at = time.monotonic() + (STREAM_WAIT_SECONDS if pool.name == "streams" else THREAD_WAIT_SECONDS)
        if APP_KEY_PREFIX not in (key := environ.get("HTTP_AUTHORIZATION", "")):
            return await self._in_pool(pool, scheduling, environ, give_up_at)
        queue = self._app_queues.setdefault((pool.name, key.split()[-1]), _AppQueue())
        if queue.length >= MAX_WAITING:
            return await self.refuse(environ, ServiceError("overloaded", pool=pool.name))
        queue.length += 1
        try:
            async with queue.semaphore:
                return await self._in_pool(pool, scheduling, environ, give_up_at)
        finally:
            queue.length -= 1

    async def _in_pool(self, pool: WorkerPool, scheduling: Scheduling, environ: Environ, give_up_at: float) -> Reply:
        def refusal() -> ServiceError | None:
            # While the heartbeat fails, a write would only hold a thread and a connection, and then fail too.
            if self.heartbeat.is_failing and scheduling.is_write(environ):
                return ServiceError("database_read_only")
            return ServiceError("overloaded", pool=pool.name) if time.monotonic() > give_up_at else None

        def run() -> Reply:
            return error_reply(environ, error) if (error := refusal()) else call_django(environ)

        def run_in_group() -> Reply | None:
            try:
                return run()
            except RetryAlone:
                return None

        uses_group = ON_POSTGRES and scheduling.group_commit
        is_full = pool.is_full or (uses_group and self._group_commit.is_full)
        if error := ServiceError("overloaded", pool=pool.name) if is_full else refusal():
            return await self.refuse(environ, error)
        environ[POOL] = pool.name
        if uses_group:
            if reply := await self._group_commit.run(run_in_group):
                return reply
            environ["wsgi.input"].seek(0)
            if CALLER in environ:  # it has been counted against the rate limit
                environ[RESUMED] = True
        return await pool.run(run)

    async def refuse(self, environ: Environ, error: ServiceError) -> Reply:
        """Build one error reply in each pass of the event loop, so that a flood of them does not hold up moves."""
        async with self._refusing:
            await asyncio.sleep(0)
            return error_reply(environ, error)

    async def deliver(
        self, reply: Reply, send: Send, pool: str = "general", has_hung_up: Callable[[], bool] = lambda: False
    ) -> None:
        """Send a reply. A streamed one borrows a thread of `pool` for each piece, so a slow reader holds none."""
        response: Any = reply.response
        await start_reply(send, response.status_code, reply.headers)
        if not response.streaming:
            await send({"type": "http.response.body", "body": response.content})
            return
        pieces = iter(response)
        try:
            while not has_hung_up() and (piece := await self.pools[pool].run(lambda: next(pieces, None))) is not None:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            await self.pools["general"].run(response.close)


def _queue_name(table_id: str, environ: Environ) -> str:
    if table_id != ME:
        return table_id
    # Only the database can say whose table `@me` is, so each credential has a queue.
    caller = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_COOKIE"), environ.get("HTTP_BLACKJACK_PLAYER")
    return f"{ME}{hash(caller):x}"
