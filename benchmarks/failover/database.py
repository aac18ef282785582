"""Two Postgres servers under Patroni, from deploy/patroni.yml, and three members of etcd."""

import os
import secrets
import subprocess
from contextlib import ExitStack, contextmanager

import psycopg

from benchmarks.chaos.clients import send
from benchmarks.chaos.cluster import wait_until
from scripts.postgres import Postgres
from tests.support.deploy import adapt


class Member(Postgres):
    """One database server. Patroni, not this class, sets Postgres up and starts it."""

    def __init__(self, name, ports, etcd_ports, password, logs):
        super().__init__()
        self.name, self.port, self._api_port = name, next(ports), next(ports)
        self._log, self._patroni = logs / f"{name}.log", None
        replacements = {
            "name: db1": f"name: {name}",
            "10.0.0.21:8008": f"127.0.0.1:{self._api_port}",
            "10.0.0.21:5432": f"127.0.0.1:{self.port}",
            **{f"10.0.0.{host}:2379": f"127.0.0.1:{port}" for host, port in enumerate(etcd_ports, 21)},
            "10.0.0.0/24": "127.0.0.1/32",
            "/usr/lib/postgresql/15/bin": self.programs,
            "/var/lib/postgresql/blackjack": self._folder / "data",
            "/var/run/postgresql": self._folder,
            "/dev/watchdog": self._folder / "no-watchdog",  # a real one would reset this machine when Patroni is killed
            **{f"replace-this-{whose}-password": password for whose in ("api", "superuser", "replication")},
        }
        self._config = adapt("patroni.yml", self._folder / "patroni.yml", replacements)

    def start(self):
        with self._log.open("a") as log:
            self._patroni = subprocess.Popen(
                ["patroni", self._config],
                env={"PATH": os.environ["PATH"]},  # a PATRONI_ variable would win over the file
                cwd=self._folder,
                user=self._user,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def has_role(self, role):
        assert self._patroni.poll() is None, self._log.read_text()
        return send(self._api_port, "GET", f"/{role}", base="", seconds=5).status == 200

    def hand_over_to(self, other):
        command = ["patronictl", "-c", self._config, "switchover", "--candidate", other.name, "--force"]
        subprocess.run(command, env={"PATH": os.environ["PATH"]}, check=True, stdout=subprocess.DEVNULL, timeout=90)

    def _kill_patroni(self):
        if self._patroni:
            self._patroni.kill()
            self._patroni.wait()

    def kill(self):
        """Patroni too, as when the machine is lost. Otherwise it would only restart Postgres."""
        self._kill_patroni()
        super().kill()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._kill_patroni()
        super().__exit__()


class Pair:
    def __init__(self, primary, standby):
        self.primary, self.standby = primary, standby

    def url(self, user, password):
        return f"postgres://{user}:{password}@127.0.0.1:{self.primary.port},127.0.0.1:{self.standby.port}/postgres"

    def wait_for_standby(self):
        wait_until("the standby is synchronous", lambda: self.standby.has_role("synchronous"))

    def wait_for_promotion(self):
        wait_until("the standby is promoted", lambda: self.standby.has_role("primary"))
        self.primary, self.standby = self.standby, self.primary


@contextmanager
def _etcd(ports, folder):
    """Yields the members' ports for clients."""
    peers = {f"etcd{number}": f"http://127.0.0.1:{next(ports)}" for number in range(3)}
    client_ports = [next(ports) for _ in peers]
    with ExitStack() as stack:
        for (name, peer), port in zip(peers.items(), client_ports, strict=True):
            options = {
                "name": name,
                "data-dir": folder / name,
                "initial-cluster": ",".join(map("=".join, peers.items())),
                **dict.fromkeys(["listen-peer-urls", "initial-advertise-peer-urls"], peer),
                **dict.fromkeys(["listen-client-urls", "advertise-client-urls"], f"http://127.0.0.1:{port}"),
            }
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            command = ["etcd", *(f"--{option}={value}" for option, value in options.items())]
            stack.callback(stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log)).kill)
        wait_until("etcd has a leader", lambda: send(client_ports[0], "GET", "/health", base="").status == 200)
        yield client_ports


@contextmanager
def patroni_postgres(ports, folder):
    """Yields the pair, and the URL of a role that is no superuser."""
    password = f"p{secrets.token_hex(12)}"  # YAML could read bare hex digits as a number
    with ExitStack() as stack:
        etcd_ports = stack.enter_context(_etcd(ports, folder))
        primary = stack.enter_context(Member("db1", ports, etcd_ports, password, folder))
        wait_until("Patroni has made a primary", lambda: primary.has_role("primary"))
        pair = Pair(primary, stack.enter_context(Member("db2", ports, etcd_ports, password, folder)))
        with psycopg.connect(pair.url("postgres", password), autocommit=True) as connection:
            connection.execute(f"CREATE ROLE blackjack LOGIN CREATEDB PASSWORD '{password}'")
        pair.wait_for_standby()
        yield pair, pair.url("blackjack", password)
