"""Two nodes and a clock on loopback."""

import os
import random
import signal
import socket
import time
from contextlib import contextmanager, suppress

from benchmarks.chaos.clients import send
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


@contextmanager
def frozen(process):
    """Its connections, and those of its workers, stay open and get no answer."""
    try:
        os.killpg(process.popen.pid, signal.SIGSTOP)
        yield
    finally:
        os.killpg(process.popen.pid, signal.SIGCONT)


def session_name(port):
    """What a node's connections are called in Postgres."""
    return f"node{port}"


class Cluster:
    def __init__(self, site):
        self.site = site
        # Below the ports that the kernel hands out, so that nothing takes one while its node is down.
        start = random.randrange(20000, 30000)
        self.ports = [port for port in range(start, start + 50) if is_free(port)][:2]
        self._nodes, self._clock = {}, None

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

    def _launch(self, *arguments, **environment):
        # A killed node leaves its temporary files behind.
        environment = self.site.environment | environment | {"TMPDIR": str(self.site.folder)}
        return Process(self.site, [BLACKJACK, *arguments], environment)

    def _start_node(self, port):
        wait_until(f"port {port} is free", lambda: is_free(port))
        arguments = "serve", "--port", str(port), "--workers", str(WORKERS), "--no-clock"
        self._nodes[port] = self._launch(*arguments, PGAPPNAME=session_name(port))

    def _start_clock(self):
        self._clock = self._launch("clock")

    def _wait_for_node(self, port):
        self._nodes[port].wait_for("API docs")
        wait_until(f"the node on port {port} answers", lambda: send(port, "GET", PROBE).status == 200)

    def _workers_of(self, port):
        return self._nodes[port].workers()

    def workers(self):
        return [pid for port in self.ports for pid in self._workers_of(port)]

    def wait_until_whole(self):
        for port in self.ports:
            self._wait_for_node(port)
            wait_until("every worker is back", lambda port=port: len(self._workers_of(port)) == WORKERS)
        self._clock.wait_for("The clock is running")

    # Each victim is first let to come up: killing what does no work yet would prove nothing.

    def kill_worker(self, port):
        self._wait_for_node(port)
        os.kill(wait_until("the node has a worker", lambda: self._workers_of(port))[0], signal.SIGKILL)

    def kill_node(self, port):
        self._wait_for_node(port)
        self._nodes.pop(port).kill()
        self._start_node(port)

    def kill_clock(self):
        self._clock.wait_for("The clock is running")
        self._clock.kill()
        self._start_clock()

    def silenced(self, port):
        return frozen(self._nodes[port])
