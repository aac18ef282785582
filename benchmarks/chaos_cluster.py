"""Two nodes, a clock and a Postgres on loopback, and the ways to break them."""

import os
import random
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.chaos_clients import send
from tests.support.servers import BLACKJACK, Process

PATIENCE_SECONDS = 60
WORKERS = 2
PROBE = "/tables/classic"


class Failure(Exception):
    """The run cannot go on."""


def wait_until(what, probe):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (found := probe()):
        if time.monotonic() > give_up:
            raise Failure(f"Waited {PATIENCE_SECONDS} seconds in vain until {what}.")
        time.sleep(0.05)
    return found


def is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


def workers_of(node):
    """The ids of a node's own worker processes, oldest first."""
    workers = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (folder / "stat").read_text().rpartition(")")[2].split()
            parent, started = int(fields[1]), int(fields[19])
            if parent == node.popen.pid and b"spawn_main" in (folder / "cmdline").read_bytes():
                workers.append((started, int(folder.name)))
    return [pid for _, pid in sorted(workers)]


class Cluster:
    def __init__(self, site, postgres):
        self.site, self._postgres = site, postgres
        # Below the ports that the kernel hands out, so that nothing takes one while its node is down.
        start = random.randrange(20000, 30000)
        self.ports = [port for port in range(start, start + 50) if is_free(port)][:2]
        self._nodes, self._clock = {}, None
        self.recoveries = []  # seconds from each return of Postgres until both nodes answered

    def start(self):
        first, second = self.ports
        self._start_node(first)
        self._nodes[first].wait_for("API docs")  # it has migrated
        self._start_node(second)
        self._start_clock()
        self.wait_until_whole()

    def stop(self):
        for process in filter(None, [*self._nodes.values(), self._clock]):
            process.kill()

    def _launch(self, *arguments):
        return Process(self.site, [BLACKJACK, *arguments], self.site.environment)

    def _start_node(self, port):
        wait_until(f"port {port} is free", lambda: is_free(port))
        self._nodes[port] = self._launch("serve", "--port", str(port), "--workers", str(WORKERS), "--no-clock")

    def _start_clock(self):
        self._clock = self._launch("clock")

    def _wait_for_node(self, port):
        self._nodes[port].wait_for("API docs")
        wait_until(f"the node on port {port} answers", lambda: send(port, "GET", PROBE).status == 200)

    def wait_until_whole(self):
        for port, node in self._nodes.items():
            self._wait_for_node(port)
            wait_until("every worker is back", lambda node=node: len(workers_of(node)) == WORKERS)
        self._clock.wait_for("The clock is running")

    def _workers(self):
        return [pid for node in self._nodes.values() for pid in workers_of(node)]

    # Each victim is first let to come up: killing what does no work yet would prove nothing.

    def kill_worker(self, dice):
        port = dice.choice(self.ports)
        self._wait_for_node(port)
        os.kill(wait_until("the node has a worker", lambda: workers_of(self._nodes[port]))[0], signal.SIGKILL)

    def kill_node(self, dice):
        port = dice.choice(self.ports)
        self._wait_for_node(port)
        self._nodes.pop(port).kill()
        self._start_node(port)

    def kill_clock(self, dice):
        self._clock.wait_for("The clock is running")
        self._clock.kill()
        self._start_clock()

    def crash_postgres(self, dice):
        self.wait_until_whole()
        workers = self._workers()
        self._postgres.crash()
        try:
            with ThreadPoolExecutor() as pool:
                replies = list(pool.map(lambda port: send(port, "GET", PROBE), self.ports))
            time.sleep(dice.random())
        finally:
            self._postgres.start()
        if wrong := [reply for reply in replies if not reply.is_busy]:
            raise Failure(f"Without its database a node answered {wrong[0]}.")
        back_at = time.monotonic()
        self.wait_until_whole()
        self.recoveries.append(time.monotonic() - back_at)
        if self._workers() != workers:
            raise Failure("A worker did not outlive the crash of Postgres.")


# In each twenty faults, how many are of each kind.
FAULTS = {
    "worker": (Cluster.kill_worker, 8),
    "node": (Cluster.kill_node, 4),
    "clock": (Cluster.kill_clock, 6),
    "Postgres": (Cluster.crash_postgres, 2),
}
