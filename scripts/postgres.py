"""A throwaway Postgres on loopback. `python scripts/postgres.py COMMAND...` runs a command with its DATABASE_URL."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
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


def children_of(parent: int) -> list[int]:
    """Process ids, oldest first. Needs Linux."""
    children = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (folder / "stat").read_text().rpartition(")")[2].split()
            if int(fields[1]) == parent:
                children.append((int(fields[19]), int(folder.name)))
    return [pid for _, pid in sorted(children)]


def _signal(processes: list[int], number: signal.Signals) -> None:
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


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
        if self._user:
            shutil.chown(self._folder, self._user)
        self._pid_file = self._folder / "data" / "postmaster.pid"
        self._frozen: list[int] = []  # the postmaster first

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

    def freeze(self) -> None:
        """Connections stay open and get no answer, as from a machine that hangs."""
        self._frozen = [int(self._pid_file.read_text().split()[0])]
        _signal(self._frozen, signal.SIGSTOP)  # first, so that it starts no more children
        time.sleep(0.01)
        self._frozen += children_of(self._frozen[0])  # each leads a process group of its own
        _signal(self._frozen, signal.SIGSTOP)

    def thaw(self) -> None:
        _signal(self._frozen, signal.SIGCONT)
        self._frozen = []

    def kill(self) -> None:
        """No client gets a last word. Only the postmaster may end by itself, to give back its shared memory."""
        if not self._frozen:
            self.freeze()
        _signal(self._frozen[1:], signal.SIGKILL)
        _signal(self._frozen[:1], signal.SIGQUIT)
        self.thaw()
        give_up = time.monotonic() + 30
        while self._pid_file.exists():
            if time.monotonic() > give_up:
                raise TimeoutError("Postgres did not end.")
            time.sleep(0.01)

    def follow(self, primary: Self) -> None:
        """Start as a standby of `primary`, from a new copy of its data. This one must be stopped."""
        shutil.rmtree(self._folder / "data", ignore_errors=True)
        self._password = primary._password
        quickly = ["--checkpoint=fast", "--no-sync", "--no-manifest"]
        self._run("pg_basebackup", f"--dbname={primary.url()}", "--write-recovery-conf", *quickly)
        self.start()

    def promote(self) -> None:
        self._run("pg_ctl", "promote", "--wait")

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self._password)
        access = ["--username=blackjack", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", *access, "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.thaw()
        if self._pid_file.exists():
            self.crash()
        shutil.rmtree(self._folder, ignore_errors=True)


if __name__ == "__main__":
    with Postgres(max_connections="400", fsync="off") as postgres:  # it need not outlast the machine's crash
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.url()}))
