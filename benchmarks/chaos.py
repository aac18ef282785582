"""Play goes on while workers, nodes, the clock and Postgres are killed. Afterwards nothing may be lost or doubled.

The seed fixes the order of the faults and each client's dice, but not the timing or the cards. Needs Linux.
"""

import argparse
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks import chaos_effects
from benchmarks.chaos_clients import Client, send
from benchmarks.chaos_cluster import FAULTS, Cluster, Failure, wait_until
from blackjack_api.cli.arguments import whole_number
from scripts.postgres import Postgres
from tests.support.servers import ADMIN_PASSWORD, Site

CLIENTS_PER_TABLE = 5
ACKNOWLEDGED_BETWEEN_FAULTS = 10
# Fewer seats than clients, so that there are queues.
RULES = {"seats": 4, "turn_seconds": 1, "bet_seconds": 1, "idle_seconds": 4}
HOUSE_RULES = {"blackjack": {"insurance": True, "surrender": "late"}, "pontoon": {"seats": 3}}


def plan_faults(count, dice):
    """Every kind once, and then each by its share."""
    shares = [kind for kind, (_, share) in FAULTS.items() for _ in range(share)]
    plan = dice.sample(list(FAULTS), len(FAULTS))
    while len(plan) < count:
        plan += dice.sample(shares, len(shares))
    return plan[:count]


def open_tables(port, count):
    """Real tables of each variant in turn, as (id, variant)."""
    token = send(port, "POST", "/tokens", {"username": "admin", "password": ADMIN_PASSWORD}).body["token"]
    for number in range(count):
        variant = list(HOUSE_RULES)[number % len(HOUSE_RULES)]
        body = {"name": f"Chaos {number}", "variant": variant, "rules": RULES | HOUSE_RULES[variant]}
        yield send(port, "POST", "/tables", body, {"Authorization": f"Bearer {token}"}).body["id"], variant


class Run:
    def __init__(self, cluster, seed):
        self._cluster, self._site, self._seed = cluster, cluster.site, seed
        self._dice = random.Random(seed)
        self._clients, self._tables = [], []
        self.faults, self.failures = Counter(), []

    def start_clients(self, count):
        ports = self._cluster.ports
        tables = list(open_tables(ports[0], max(len(HOUSE_RULES), count // CLIENTS_PER_TABLE)))
        self._tables = [table for table, _ in tables]
        for number in range(count):
            place, index = divmod(number, len(tables))
            table, variant = tables[index]
            deals = variant == "pontoon" and place in (0, CLIENTS_PER_TABLE - 1)
            self._clients.append(Client(f"client{number}", table, ports, self._seed, deals=deals))
        for client in self._clients:
            client.start()

    def abort(self):
        for client in self._clients:
            client.aborting.set()
            client.finishing.set()
        for client in self._clients:
            if client.is_alive():
                client.join()

    def _acknowledged(self):
        return sum(len(client.acknowledged) for client in self._clients)

    def inflict(self, count):
        for kind in plan_faults(count, self._dice):
            enough = self._acknowledged() + ACKNOWLEDGED_BETWEEN_FAULTS
            wait_until("play goes on", lambda enough=enough: self._acknowledged() >= enough)
            time.sleep(self._dice.uniform(0, 0.5))
            FAULTS[kind][0](self._cluster, self._dice)
            self.faults[kind] += 1

    def _settled_rounds(self):
        sql = "SELECT table_id, count(*) FROM tables_round WHERE settled_at IS NOT NULL GROUP BY table_id"
        return Counter(dict(self._site.query(sql)))

    def _deadlines(self):
        return set(self._site.query("SELECT id, wake_at FROM tables_table WHERE wake_at IS NOT NULL"))

    def _audit(self, when):
        audit = self._site.run("manage", "audit")
        if audit.returncode:
            self.failures.append(f"The audit {when} failed:\n{audit.stdout}{audit.stderr}")

    def verify(self):
        before = self._settled_rounds()
        self._audit("during play")
        self._cluster.wait_until_whole()
        wait_until("every table settles another round", lambda: {*(self._settled_rounds() - before)} >= {*self._tables})
        for client in self._clients:
            client.finishing.set()
        wait_until("every request is answered", lambda: not any(client.is_alive() for client in self._clients))
        deadlines = self._deadlines()
        self._audit("after play")
        wait_until("the clock alone moves every table on", lambda: not deadlines & self._deadlines())
        acknowledged = {client.name: client.acknowledged for client in self._clients}
        stored = map(self._site.query, (chaos_effects.EVENTS, chaos_effects.EXCHANGES))
        self.failures += chaos_effects.mismatches(acknowledged, *stored)

    def complaints(self):
        return [complaint for client in self._clients for complaint in client.complaints]

    def summary(self):
        counts = sum((client.counts for client in self._clients), Counter())
        [(timeouts,)] = self._site.query("SELECT count(*) FROM tables_event WHERE data->>'type' = 'timeout'")
        kinds = ", ".join(f"{self.faults[kind]} {kind}" for kind in FAULTS)
        return (
            f"{self.faults.total()} faults: {kinds}\n"
            f"{len(self._clients)} clients at {len(self._tables)} tables: {self._settled_rounds().total()} rounds,"
            f" {timeouts} time-outs\n"
            f"{counts['sent']} requests: {self._acknowledged()} changes acknowledged, {counts['refused']} refused,"
            f" {counts['busy']} busy, {counts['unanswered']} unanswered\n"
            f"{counts['recovered']} lost answers recovered by their key, {counts['repeated']} repeats on purpose\n"
            f"Both nodes answered at most {max(self._cluster.recoveries, default=0):.1f} s after Postgres was back"
        )


def run_chaos(*, faults, clients, seed):
    """Returns the summary, and all that went wrong."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blackjack-chaos-")))
        postgres = stack.enter_context(Postgres(fsync="on"))
        cluster = Cluster(stack.enter_context(Site(folder, postgres.url())), postgres)
        stack.callback(cluster.stop)
        cluster.start()
        run = Run(cluster, seed)
        stack.callback(run.abort)
        try:
            run.start_clients(clients)
            run.inflict(faults)
            run.verify()
        except (Failure, AssertionError) as failure:  # the second: a process ended by itself
            run.failures.append(str(failure))
        if failures := run.failures + run.complaints():
            lines = (line for log in folder.glob("*.log") for line in log.read_text().splitlines())
            failures += [f"From a log: {line}" for line in lines if '"level": "error"' in line][:3]
        return run.summary(), failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=whole_number(len(FAULTS), 10_000), default=100, help="default: %(default)s")
    parser.add_argument("--clients", type=whole_number(4, 500), default=50, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    started = time.monotonic()
    summary, failures = run_chaos(**vars(options))
    print(f"Seed {options.seed}, {time.monotonic() - started:.0f} s\n{summary}")
    if failures:
        sys.exit("\n".join([f"FAILED in {len(failures)} ways:", *failures[:20], *failures[20:][-3:]]))
    print("Passed: the books are sound, each acknowledged request had one effect, no 500, no table stuck.")


if __name__ == "__main__":
    main()
