"""The ASGI application: it starts a worker's background tasks, and passes each request to the gateway."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import FrameType

from django.conf import settings
from django.urls import get_resolver

from blackjack_api import environment
from blackjack_api.core import activity
from blackjack_api.core.db.standby import StandbyMonitor
from blackjack_api.core.scheduler import Scheduler, scheduled_jobs
from blackjack_api.core.tasks import keep_running
from blackjack_api.server.database_setup import prepare_database
from blackjack_api.server.gateway import Gateway
from blackjack_api.server.wsgi_adapter import Receive, Scope, Send
from blackjack_api.values.errors import STARTUP_FAILURE, StartupError

logger = logging.getLogger(__name__)


def prepare_once() -> None:
    """Check and set up the database, unless this process or the one that started it has done so."""
    if not environment.boolean("_BLACKJACK_PREPARED", default=False):
        prepare_database()
        os.environ["_BLACKJACK_PREPARED"] = "on"


class _Worker:
    """The gateway with its threads, the heartbeat, the hub of streams and the scheduler."""

    def __init__(self) -> None:
        self.gateway, self._scheduler = Gateway(), Scheduler(scheduled_jobs())
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        heartbeat, hub = self.gateway.heartbeat, self.gateway.hub
        _warm_up()
        activity.note_use()  # a start counts as use, so that what a stopped process left is taken up at once
        StandbyMonitor().start()
        await heartbeat.beat()  # records the downtime before the scheduler starts, so that it times nobody out
        self._tasks = [
            keep_running("heartbeat", heartbeat.keep_beating),
            keep_running("watch on the supervisor", _end_with_supervisor),
        ]
        if environment.boolean("_BLACKJACK_CLOCK", default=True):
            self._scheduler.start()
        hub.start()
        _on_stop_signal(self._close_streams_and_tasks)

    def _close_streams_and_tasks(self) -> None:
        self.gateway.hub.close()
        for task in self._tasks:
            task.cancel()

    async def stop(self) -> None:
        self._close_streams_and_tasks()
        await asyncio.to_thread(self._scheduler.stop)


class Application:
    """Starts the worker with the server's lifespan, or on the first request if the server sends no lifespan events.

    Until then it has no thread and no connection, so a server may import it and then fork.
    """

    def __init__(self) -> None:
        self._starting: asyncio.Task[_Worker | None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            if (worker := await asyncio.shield(self._start())) is None:  # a disconnect must not cancel the start
                os._exit(STARTUP_FAILURE)  # without a lifespan, nothing else would stop the server from listening
            if may_write := scope["method"] not in ("GET", "HEAD", "OPTIONS"):
                activity.note_use()
            await worker.gateway(scope, receive, send)
            if may_write:  # again, since it may have taken long
                activity.note_use()
        elif scope["type"] == "lifespan":
            await self._lifespan(receive, send)
        else:  # there are no WebSocket routes
            await receive()
            await send({"type": "websocket.close"})

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        if (worker := await self._start()) is None:
            await send({"type": "lifespan.startup.failed"})
            return
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await worker.stop()
        await send({"type": "lifespan.shutdown.complete"})

    def _start(self) -> asyncio.Task[_Worker | None]:
        self._starting = self._starting or asyncio.create_task(self._start_or_report())
        return self._starting

    async def _start_or_report(self) -> _Worker | None:
        """Start the worker. If that fails, report why and return None."""
        try:
            await asyncio.to_thread(prepare_once)
            worker = _Worker()
            await worker.start()
            return worker
        except StartupError as error:
            print(f"blackjack: {error}", file=sys.stderr, flush=True)
        except Exception:
            logger.exception("The service could not start")
        return None


def _warm_up() -> None:
    get_resolver().url_patterns  # noqa: B018  (imports every view now, so that no request waits for it)
    if not settings.PRIVATE_GAME:  # whose one player would rather have the first prompt sooner
        import_module("tables.odds.analysis")  # loading NumPy later would hold up every move for 50 ms
    # A full garbage collection would otherwise walk all that was imported, again and again, and stall every request.
    gc.freeze()
    # DRF leaves reference cycles behind every request. Collecting less often frees those of many requests at once.
    # Full collections keep their usual pace, or cycles that outlived a request would pile up for hours.
    gc.set_threshold(5000)
    # A move releases the GIL at every SQL statement. By default, heavy work would then keep it for 5 ms each time.
    sys.setswitchinterval(0.0005)


def _on_stop_signal(action: Callable[[], object]) -> None:
    """Run `action` at SIGINT or SIGTERM. The lifespan's shutdown is too late, since it waits for the streams to end."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()

    def handle(earlier_handler: Callable[..., object], number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(action)
        earlier_handler(number, frame)

    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(earlier_handler := signal.getsignal(number)):  # not SIG_IGN or SIG_DFL
            signal.signal(number, partial(handle, earlier_handler))


async def _end_with_supervisor() -> None:
    """Stop this worker if the process that started it is killed. An orphaned worker would keep the port."""
    if supervisor := environment.supervisor():
        while os.getppid() == supervisor:
            await asyncio.sleep(0.2)
        signal.raise_signal(signal.SIGTERM)
