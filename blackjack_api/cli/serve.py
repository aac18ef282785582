"""`blackjack serve`: get the database ready, open the port, and run the workers."""

import argparse
import ipaddress
import logging
import os
import resource
import secrets
import socket
import tempfile
from contextlib import suppress

import django
import uvicorn
from django.conf import settings
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from blackjack_api import environment
from blackjack_api.cli.arguments import integer_argument
from blackjack_api.core.cores import keep_to_core, share_out_cores
from blackjack_api.server.proxies import is_loopback
from blackjack_api.values.errors import StartupError

SHUTDOWN_SECONDS = 5

logger = logging.getLogger(__name__)


class _Supervisor(Multiprocess):
    """It logs a worker's death. It also gives each worker a core, which the worker's replacement takes over."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket, cores: list[int]) -> None:
        super().__init__(config, [listener])
        self._holders: dict[int, int | None] = dict.fromkeys(cores)

    def run(self) -> None:
        super().run()
        if any(worker.exitcode == STARTUP_FAILURE for worker in self.processes):
            raise StartupError("A worker could not start, so the service has stopped.")

    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        super().keep_subprocess_alive()
        for old, new in zip(before, self.processes, strict=True):
            if old is not new:  # a negative status is the signal that ended it
                logger.error(
                    "Worker %s died with status %s. Worker %s takes its place.", old.pid, old.exitcode, new.pid
                )
        for (core, holder), worker in zip(self._holders.items(), self.processes, strict=False):
            if worker.pid and worker.pid != holder:
                keep_to_core(worker.pid, core)
                self._holders[core] = worker.pid


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # frees what is buffered for a client that never reads again
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
        listener.bind(address)
        listener.listen(4096)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "not a host name"
        raise StartupError(f"Cannot listen on {host} port {port}: {reason}. Choose another address or port.") from None
    listener.set_inheritable(True)
    return listener


def _allow_own_name(host: str, listener: socket.socket) -> str:
    """Let requests name the address that we listen on. Returns the name to print."""
    address = ipaddress.ip_address(listener.getsockname()[0])
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    if not environment.text("ALLOWED_HOSTS"):
        # On loopback a fixed list stops DNS rebinding. Elsewhere only the operator knows the names.
        os.environ["ALLOWED_HOSTS"] = name if is_loopback(str(address)) else "*"
        if settings.configured:  # `runserver` has loaded them already
            settings.ALLOWED_HOSTS.append(os.environ["ALLOWED_HOSTS"])
    return name


def run(options: argparse.Namespace) -> None:
    serve(options.host, options.port, workers=options.workers, clock=options.clock, demo=options.demo)


def serve(host: str, port: int, *, workers: int = 1, clock: bool = True, demo: bool = False) -> None:
    if workers > 1 and not environment.text("DATABASE_URL"):
        raise StartupError("SQLite is served by one process. For --workers above 1, set DATABASE_URL to a Postgres.")
    pins_workers = environment.boolean("BLACKJACK_PIN_WORKERS", default=True)
    with suppress(ValueError, OSError):  # every stream is an open file, and the usual allowance is 1,024
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    listener = _listen(host, port)
    url = f"http://{_allow_own_name(host, listener)}:{listener.getsockname()[1]}"
    # Workers are new processes, so what they must know goes through the environment.
    os.environ["_BLACKJACK_CLOCK"] = str(clock)
    os.environ["_BLACKJACK_SUPERVISOR"] = str(os.getpid() if workers > 1 else 0)
    if demo:
        os.environ["_BLACKJACK_OWN_CALL"] = secrets.token_hex(16)
        # The bots' lines would scroll the admin's password away.
        os.environ["BLACKJACK_LOG_REQUESTS"] = environment.text("BLACKJACK_LOG_REQUESTS", "off")
    django.setup()
    from blackjack_api.server.application import prepare_once

    prepare_once()
    print(f"Play:     {url}/\nAPI docs: {url}/docs\nAdmin:    {url}/admin/", flush=True)
    if demo:
        from blackjack_api.server.demo import start_bots

        start_bots(url)
    config = uvicorn.Config(
        "blackjack_api.asgi:application",
        workers=workers,
        http="blackjack_api.server.protocol:HttpProtocol",
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,  # the application reads them
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    if workers > 1:
        with tempfile.TemporaryDirectory(prefix="blackjack-metrics-", ignore_cleanup_errors=True) as folder:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder  # where the workers share their counts
            _Supervisor(config, listener, share_out_cores(workers) if pins_workers else []).run()
    else:
        uvicorn.Server(config).run([listener])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--port", type=integer_argument(0, 65535), default=8000, help="default: 8000; 0 takes a free one"
    )
    parser.add_argument("--workers", type=integer_argument(1, 256), default=1, help="processes; above 1 needs Postgres")
    parser.add_argument("--no-clock", dest="clock", action="store_false", help="leave deadlines to `blackjack clock`")
    parser.add_argument("--demo", action="store_true", help="seat a few bots at the table classic")
