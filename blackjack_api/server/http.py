"""Runs the application under Granian, the HTTP server: in this process, or in several worker processes."""

import asyncio
import signal
import threading
from contextlib import suppress
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.errors import FatalError
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from blackjack_api.server.application import Application
from blackjack_api.server.wsgi_adapter import MAX_HEADER_BYTES, django_handler
from blackjack_api.values.errors import StartupError

SHUTDOWN_SECONDS = 5
_OPTIONS: dict[str, Any] = {
    "interface": Interfaces.ASGI,
    "http": HTTPModes.http1,
    "websockets": False,
    "backlog": 4096,
    "backpressure": 100_000,  # the application has its own limits, and refuses with problem details
    # The time-out also closes an idle connection. The buffer leaves room for the application to refuse large headers.
    "http1_settings": HTTP1Settings(header_read_timeout=60_000, max_buffer_size=2 * MAX_HEADER_BYTES),
    "log_level": LogLevels.error,
    "log_dictconfig": {"loggers": {"_granian": {"propagate": True}}},  # to our own JSON log
}


def run_workers(address: str, port: int, workers: int) -> None:
    """Serve until a signal comes. A worker that dies is logged and replaced."""
    django_handler()  # a fault in the middleware then ends the command, where it would have workers replaced for ever
    Granian(
        "blackjack_api.asgi:application",
        address,
        port,
        workers=workers,
        respawn_failed_workers=True,
        workers_kill_timeout=SHUTDOWN_SECONDS,
        **_OPTIONS,
    ).serve()


async def run_in_process(address: str, port: int) -> None:
    """Serve until a signal comes."""
    server, stopping = Server(Application(), address, port, **_OPTIONS), asyncio.Event()
    if threading.current_thread() is threading.main_thread():  # under `runserver` it is not
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    serving = asyncio.create_task(server.serve())
    serving.add_done_callback(lambda _: stopping.set())
    await stopping.wait()
    server.stop()  # type: ignore[no-untyped-call]
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(serving, SHUTDOWN_SECONDS)
    except FatalError:
        raise StartupError("The service could not start.") from None
