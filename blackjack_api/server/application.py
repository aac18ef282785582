"""What runs beside the requests in each worker, and how it ends."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import FrameType

from django.urls import get_resolver

from blackjack_api import environment
from blackjack_api.core import telemetry
from blackjack_api.core.standby import StandbyMonitor
from blackjack_api.server.bridge import Receive, Send
from blackjack_api.server.heartbeat import Heartbeat
from tables.live.hub import Hub
from tables.services.clock import Clock


async def run_lifespan(hub: Hub, heartbeat: Heartbeat, receive: Receive, send: Send) -> None:
    await receive()
    # That is how a slow reader is dropped, and no fault.
    logging.getLogger("uvicorn.error").addFilter(lambda record: "without completing response" not in str(record.msg))
    get_resolver().url_patterns  # noqa: B018  (imports every view now, so that no request waits for it)
    import_module("tables.odds.analysis")  # loading NumPy later would hold up every move for 50 ms
    # A full collection would otherwise walk all that was imported, again and again, and stall every request.
    gc.freeze()
    # DRF leaves cycles behind every request, so several are swept up at once. Few get old, and a full sweep is a stall.
    gc.set_threshold(5000, 10, 100)
    # A move lets go of the interpreter at every statement. Heavy work would then keep it for 5 ms each time.
    sys.setswitchinterval(0.0005)
    StandbyMonitor().start()
    await heartbeat.beat()  # which notes the outage that this start may end, before any request can ask
    beats = asyncio.create_task(heartbeat.keep_beating())
    clock = Clock()
    if environment.flag("_BLACKJACK_CLOCK", default=True):
        clock.start()
    hub.start()
    _on_stop_signal(hub.close, beats.cancel)
    watches = asyncio.gather(_end_with_supervisor(), _keep_sharing_counts(hub))
    await send({"type": "lifespan.startup.complete"})
    await receive()
    hub.close()
    beats.cancel()
    watches.cancel()
    with suppress(asyncio.CancelledError):
        await watches
    await asyncio.to_thread(clock.stop)
    await send({"type": "lifespan.shutdown.complete"})


def _on_stop_signal(*actions: Callable[[], object]) -> None:
    """The server waits for open responses before it announces its shutdown, and a stream would never end."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    servers_own = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        for action in actions:
            loop.call_soon_threadsafe(action)
        if callable(handler := servers_own[signal.Signals(number)]):
            handler(number, frame)

    for number in servers_own:
        signal.signal(number, handle)


async def _keep_sharing_counts(hub: Hub) -> None:
    while telemetry.SHARED:
        if telemetry.SHARED.renew_if_cleaned():
            telemetry.STREAMS.set(hub.listeners)  # the first write opens the new files
        await asyncio.sleep(1)


async def _end_with_supervisor() -> None:
    """A worker that outlived a killed supervisor would keep the port from the next start."""
    if supervisor := environment.supervisor():
        while os.getppid() == supervisor:
            await asyncio.sleep(0.2)
        signal.raise_signal(signal.SIGTERM)
