"""Real server processes, each site with a database of its own."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

from scripts.postgres import children_of
from tests.support.callers import Caller

ROOT = Path(__file__).parents[2]
BLACKJACK = str(Path(sys.executable).with_name("blackjack"))
DATABASE_URL = os.environ.get("DATABASE_URL", "")
ON_POSTGRES = bool(DATABASE_URL)
ADMIN_PASSWORD = "a password for tests"


def eventually(probe, seconds=20):
    """The first true value of `probe`. The limit only keeps a failing test from hanging."""
    give_up = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return found


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _is_worker(pid):
    with suppress(OSError):
        return b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    return False


class Process:
    def __init__(self, site, command, environment):
        self.site = site
        self._log = site.folder / f"{secrets.token_hex(4)}.log"
        with self._log.open("w") as log:
            self.popen = subprocess.Popen(
                command, env=environment, cwd=site.folder, stdout=log, stderr=log, start_new_session=True
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, pattern):
        def probe():
            assert self.popen.poll() is None, self.output
            return re.search(pattern, self.output)

        return eventually(probe, 60)

    def workers(self):
        """Their process ids, oldest first. Needs Linux."""
        return list(filter(_is_worker, children_of(self.popen.pid)))

    def kill(self):
        """SIGKILL, for its workers too."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Server(Process):
    def __init__(self, site, command, environment):
        super().__init__(site, command, environment)
        self.url = self.http = self.visitor = None

    def connect(self, headers=None):
        self.url = self.wait_for(r"API docs: (\S+)/docs")[1]
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)
        self.visitor = Caller(self.http)
        self.visitor.get("/tables")
        return self

    def register(self, name=None):
        return self.visitor.register(name)

    def admin(self):
        token = self.visitor.post("/tokens", username="admin", password=ADMIN_PASSWORD)["token"]
        return Caller(self.http, "admin", token)

    def add_app(self, *options):
        """The app's key alone, and its webhook secret."""
        added = self.site.run("app", "add", name := secrets.token_hex(4), *options)
        assert added.returncode == 0, added.stderr
        app = json.loads(added.stdout)
        assert app["name"] == name
        return Caller(self.http, name, app["key"]), app["webhook_secret"]

    def kill(self):
        super().kill()
        if self.http:
            self.http.close()


class Site:
    """An installation: a data folder and, where the tests run on Postgres, a database there."""

    def __init__(self, folder, postgres_url=DATABASE_URL, *, copy_of=None):
        self._original = copy_of
        self.folder, self._postgres_url, self._processes = folder, postgres_url, []
        self._database = f"site_{secrets.token_hex(6)}"
        self.database_url = urlsplit(postgres_url)._replace(path=f"/{self._database}").geturl() if postgres_url else ""
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "blackjack_api.settings",
            "DATABASE_URL": self.database_url,
            "BLACKJACK_DATA_DIR": str(folder / "data"),
            "BLACKJACK_ADMIN_PASSWORD": ADMIN_PASSWORD,
            "BLACKJACK_RATE_LIMITS": "off",
            "BLACKJACK_LOG_REQUESTS": "on",
        }

    def _administer(self, statement):
        if self._postgres_url:
            with psycopg.connect(self._postgres_url, autocommit=True) as connection:
                connection.execute(statement)

    def __enter__(self):
        if original := self._original:
            shutil.copytree(original.folder / "data", self.folder / "data")
        self._administer(f"CREATE DATABASE {self._database} TEMPLATE {original._database if original else 'DEFAULT'}")
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
        self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")

    def serve(self, *arguments, command=(BLACKJACK, "serve"), headers=None, **environment):
        server = Server(self, [*command, "--port", "0", *arguments], self.environment | environment)
        self._processes.append(server)
        return server.connect(headers)

    def start(self, *arguments, **environment):
        self._processes.append(Process(self, [BLACKJACK, *arguments], self.environment | environment))
        return self._processes[-1]

    def run(self, *arguments, **environment):
        environment = self.environment | environment
        return subprocess.run([BLACKJACK, *arguments], env=environment, capture_output=True, text=True, timeout=120)

    def connect(self):
        if self.database_url:
            return closing(psycopg.connect(self.database_url, autocommit=True))
        return closing(sqlite3.connect(self.folder / "data" / "blackjack.sqlite3", isolation_level=None))

    def query(self, sql):
        with self.connect() as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None
