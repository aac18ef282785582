"""A throwaway Postgres on loopback. `python scripts/postgres.py COMMAND...` runs a command with its DATABASE_URL."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self


def find_programs() -> Path | None:
    """The folder with initdb. Debian keeps it off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    return newest.parent if newest else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Postgres:
    def __init__(self, **settings: str) -> None:
        if (programs := find_programs()) is None:
            sys.exit("Postgres is not installed: there is no initdb on the PATH or under /usr/lib/postgresql.")
        self.programs = programs
        self.port = free_port()
        self._password = secrets.token_hex(12)
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "''", **settings}
        self._folder = Path(tempfile.mkdtemp(prefix="blackjack-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root

    def url(self, database: str = "postgres") -> str:
        return f"postgres://blackjack:{self._password}@127.0.0.1:{self.port}/{database}"

    def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [str(self.programs / program), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        options = " ".join(f"-c {name}={value}" for name, value in self._settings.items())
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options=-p {self.port} {options}")

    def crash(self) -> None:
        """Stop without a checkpoint, so that the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self._password)
        if self._user:
            shutil.chown(self._folder, self._user)
        access = ["--username=blackjack", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", *access, "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self._folder, ignore_errors=True)


if __name__ == "__main__":
    with Postgres(max_connections="200") as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.url()}))
