"""Starts a loopback server for one terminal game. The child process runs this same file, and exits with its parent."""

import fcntl
import gc
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from blackjack_api import cli
from blackjack_api.values.errors import StartupError

_SERVER_SETTINGS = re.compile(r"_?BLACKJACK_|DJANGO_|PROMETHEUS_|(DATABASE_URL|SECRET_KEY|ALLOWED_HOSTS)(_FILE)?$")


def _environment(folder: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not _SERVER_SETTINGS.match(name)}
    return kept | {
        "DJANGO_SETTINGS_MODULE": "blackjack_api.server.private_settings",
        "BLACKJACK_DATA_DIR": str(folder),
        "BLACKJACK_LOG_REQUESTS": "off",
        "BLACKJACK_RATE_LIMITS": "off",
    }


@contextmanager
def private_server(folder: Path) -> Iterator[str]:
    """Start the server as a child process, and yield its URL."""
    log_file = folder / "server.log"
    with log_file.open("a") as log:
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)  # SQLite is served by one process
        except BlockingIOError:
            raise StartupError("Your private game is already running in another terminal.") from None
        log.truncate(0)
        # `start_new_session` keeps Ctrl-C from reaching the server, so the client can still leave the table on exit.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, "serve", "--port", "0"],
            env=_environment(folder),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        ) as child:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in child.stdout or ())
            if not (address := next(filter(None, addresses), None)):
                reason = log_file.read_text().strip().rpartition("\n")[2].removeprefix("blackjack: ")
                raise StartupError(f"The private game in {folder} did not start. {reason}")
            yield address[0]


def _end_with_parent() -> None:
    """Exit when the parent dies, which closes standard input. Nothing is lost: changes commit before their response."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports leave little garbage to look for; the worker sets its own once it has started
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cli.main()
