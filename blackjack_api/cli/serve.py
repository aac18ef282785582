"""`blackjack serve`: get the database ready, open the port, and run the workers."""

import argparse
import fcntl
import ipaddress
import os
import resource
import secrets
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django
import uvloop
from django.conf import settings

from blackjack_api import environment
from blackjack_api.cli.arguments import integer_argument
from blackjack_api.server.proxies import is_loopback
from blackjack_api.values.errors import StartupError


def _find_address(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free, and pick one for 0. Granian itself would share a port with another Granian."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "not a host name"
        raise StartupError(f"Cannot listen on {host} port {port}: {reason}. Choose another address or port.") from None


def _allow_own_name(host: str, address: str) -> str:
    """Let requests name the address that we listen on. Returns the name to print."""
    name = "localhost" if ipaddress.ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
    if not environment.text("ALLOWED_HOSTS"):
        # On loopback a fixed list stops DNS rebinding. Elsewhere only the operator knows the names.
        os.environ["ALLOWED_HOSTS"] = name if is_loopback(address) else "*"
        if settings.configured:  # `runserver` has loaded them already
            settings.ALLOWED_HOSTS.append(os.environ["ALLOWED_HOSTS"])
    return name


@contextmanager
def _metrics_folder() -> Iterator[None]:
    """Give the workers a folder in which to share their counts."""
    with tempfile.TemporaryDirectory(prefix="blackjack-metrics-", ignore_cleanup_errors=True) as folder:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)  # systemd's cleaner of /tmp spares a locked folder
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        yield


def _announce_when_listening(address: str, port: int, url: str) -> None:
    while True:
        with suppress(OSError), socket.create_connection((address, port), timeout=1):
            break
        time.sleep(0.01)
    print(f"Play:     {url}/\nAPI docs: {url}/docs\nAdmin:    {url}/admin/", flush=True)


def run(options: argparse.Namespace) -> None:
    serve(options.host, options.port, workers=options.workers, clock=options.clock, demo=options.demo)


def serve(host: str, port: int, *, workers: int = 1, clock: bool = True, demo: bool = False) -> None:
    if workers > 1 and not environment.text("DATABASE_URL"):
        raise StartupError("SQLite is served by one process. For --workers above 1, set DATABASE_URL to a Postgres.")
    with suppress(ValueError, OSError):  # every stream is an open file, and the usual allowance is 1,024
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    address, port = _find_address(host, port)
    url = f"http://{_allow_own_name(host, address)}:{port}"
    # Workers are new processes, so what they must know goes through the environment.
    os.environ["_BLACKJACK_CLOCK"] = str(clock)
    os.environ["_BLACKJACK_SUPERVISOR"] = str(os.getpid() if workers > 1 else 0)
    if demo:
        os.environ["_BLACKJACK_OWN_CALL"] = secrets.token_hex(16)
        # The bots' lines would scroll the admin's password away.
        os.environ["BLACKJACK_LOG_REQUESTS"] = environment.text("BLACKJACK_LOG_REQUESTS", "off")
    django.setup()
    from blackjack_api.server.application import prepare_once
    from blackjack_api.server.http import run_in_process, run_workers

    prepare_once()
    threading.Thread(target=_announce_when_listening, args=[address, port, url], daemon=True).start()
    if demo:
        from blackjack_api.server.demo import start_bots

        start_bots(url)
    if workers > 1:
        with _metrics_folder():
            run_workers(address, port, workers)
    else:
        uvloop.run(run_in_process(address, port))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=integer_argument(0, 65535), default=8000, help="default: 8000; 0 takes a free one")
    add("--workers", type=integer_argument(1, 256), default=1, help="processes; above 1 needs Postgres")
    add("--no-clock", dest="clock", action="store_false", help="leave deadlines to `blackjack clock`")
    add("--demo", action="store_true", help="seat a few bots at the table classic")
