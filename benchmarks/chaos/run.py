"""Clients play while faults are caused, and what they were told is then compared with the records."""

import random
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle, islice

import psycopg

from benchmarks.chaos import effects, tournaments
from benchmarks.chaos.app import App, PayingApp
from benchmarks.chaos.clients import Client, Host, register, send
from benchmarks.chaos.cluster import Failure, wait_until
from benchmarks.chaos.fairness import injustices
from tests.support.servers import ADMIN_PASSWORD

CLIENTS_PER_TABLE = 5
ACKNOWLEDGED_BETWEEN_FAULTS = 5
FAULTS_PER_PROGRESS_LINE = 50
AIM_EVERY, AIM_SECONDS = 5, 6  # every so many faults, one waits so long for a knockout to be between stages
# Fewer seats than clients, so that there are queues. Only time, and no count of rounds, makes anyone idle.
RULES = {"seats": 4, "bet_seconds": 2, "idle_rounds": 100}
# Random play loses fast, and nobody may go broke in a long run.
RICH_PLAYERS = """
    INSERT INTO accounts_policy (id, starting_bankroll, refill_enabled, refill_below, refill_to, open_registration)
    VALUES (1, 100000000, false, 0, 0, true)
"""
HOUSE_RULES = {"blackjack": {"insurance": True, "surrender": "late"}, "pontoon": {"seats": 3}}


def sign_in_as_staff(port):
    token = send(port, "POST", "/tokens", {"username": "admin", "password": ADMIN_PASSWORD}).body["token"]
    return {"Authorization": f"Bearer {token}"}


def open_tables(port, variants, rules):
    """Listed tables, as (id, variant)."""
    staff = sign_in_as_staff(port)
    for variant in variants:
        body = {"name": "Chaos", "variant": variant, "rules": rules | HOUSE_RULES[variant]}
        yield send(port, "POST", "/tables", body, staff).body["id"], variant


class Run:
    def __init__(self, cluster, make_faults, receiver, seed, *, turn_seconds, idle_seconds):
        """`make_faults` gets the dice and a function that reports a failure, and returns something like `Faults`."""
        self._receiver, self._app, self._paying_app = receiver, None, None
        self._drop_in_tables, self._paying_users = set(), []
        self._organisers, self._aimed = [], 0
        self._cluster, self._site, self._seed = cluster, cluster.site, seed
        self._dice = random.Random(seed)
        self._rules = RULES | {"turn_seconds": turn_seconds, "idle_seconds": idle_seconds}
        self._clients, self._tables = [], {}
        self._faults = make_faults(self._dice, self._fail)
        self._history, self.failures = [], []  # the first: when each fault began, in milliseconds, and its kind
        self._played_until = self._rounds = self._timeouts = 0

    def _fail(self, text):
        self.failures.append(f"{self._fault_before(1000 * time.time())}: {text}")

    def _fault_before(self, moment):
        number = sum(at <= moment for at, _ in self._history)
        if not number:
            return "Before any fault"
        at, kind = self._history[number - 1]
        return f"{(moment - at) / 1000:.1f} s after fault {number} ({kind}) began"

    def perform(self, clients, plan):
        """Returns the summary, and all that went wrong."""
        steps = [lambda: self.start_clients(clients), lambda: self.inflict(plan), self.verify]
        try:
            for step in [*steps, self.abort, self.compare_with_records]:
                try:
                    step()
                except (Failure, AssertionError, psycopg.Error, subprocess.SubprocessError, OSError) as failure:
                    self.failures.append(f"{type(failure).__name__}: {failure}")  # an assertion: a process ended
        finally:
            self.abort()
        if failures := self.failures + self.complaints():
            lines = (line for log in self._site.folder.glob("*.log") for line in log.read_text().splitlines())
            failures += [f"From a log: {line}" for line in lines if '"level": "error"' in line][:3]
        return self.summary(), failures

    def start_clients(self, count):
        self._site.query(RICH_PLAYERS)
        ports = self._cluster.ports
        variants = islice(cycle(HOUSE_RULES), max(len(HOUSE_RULES), count // CLIENTS_PER_TABLE))
        tables = list(open_tables(ports[0], variants, self._rules))
        self._tables = dict(tables)
        for number in range(count):
            place, index = divmod(number, len(tables))
            table, variant = tables[index]
            deals = variant == "pontoon" and place in (0, CLIENTS_PER_TABLE - 1)
            self._clients.append(Client(f"client{number}", table, ports, self._seed, dealer=deals))
        self._add_other_kinds(like=tables[0][0])
        self._add_drop_in_tables()
        self._add_tournaments()
        for client in self._clients:
            client.start()

    def _add_other_kinds(self, like):
        """One who plays alone, two friends, a crowd of three for one seat, a host, and an app with three users."""
        ports, seed = self._cluster.ports, self._seed
        wish = {"name": "Friends", "private": True, "like": like}
        friends = send(ports[0], "POST", "/tables", wish, register(ports[0], "owner")).body
        ((crowded, _),) = open_tables(ports[0], ["blackjack"], self._rules | {"seats": 1})
        self._tables |= {friends["id"]: "blackjack", crowded: "blackjack"}
        self._clients += [
            Client("alone", "@me", ports, seed),
            *(Client(f"friend{number}", friends["id"], ports, seed, invite=friends["invite"]) for number in range(2)),
            *(Client(f"crowd{number}", crowded, ports, seed, overflow=True) for number in range(3)),
            Host("host", ports, seed),
        ]
        app = self._app = App("app", self._site, self._receiver, ports, seed)
        self._tables[table := app.open_table(self._rules | HOUSE_RULES["blackjack"])] = "blackjack"
        self._clients += [app, app.user("one", table), app.user("two", table), app.user("three", "@me")]

    def _add_drop_in_tables(self):
        """Three players for two seats, and two users of an app with its own currency."""
        ports, seed, rules = self._cluster.ports, self._seed, {"seats": 2, "drop_in": True}
        ((public, _),) = open_tables(ports[0], ["blackjack"], self._rules | rules)
        app = self._paying_app = PayingApp("paying", self._site, self._receiver, ports, seed)
        channel = app.open_table(self._rules | HOUSE_RULES["blackjack"] | rules)
        self._drop_in_tables = {public, channel}
        self._tables |= dict.fromkeys(self._drop_in_tables, "blackjack")
        self._paying_users = [app.user("one", channel), app.user("two", channel)]
        self._clients += [app, *self._paying_users]
        self._clients += [Client(f"passer{number}", public, ports, seed) for number in range(3)]

    def _add_tournaments(self):
        shared = sign_in_as_staff(self._cluster.ports[0]), self._cluster.ports, self._seed
        knockouts = tournaments.KnockoutOrganiser(*shared, self._rules["turn_seconds"])
        self._organisers = [knockouts, tournaments.RaceOrganiser(*shared)]
        for organiser in self._organisers:
            self._clients += [organiser, *organiser.entrants]

    def _aim_between_stages(self):
        """Wait for a stage's last table to end. The clock acts on that so soon that few faults would hit by chance."""
        self._cluster.wait_until_whole()
        give_up = time.monotonic() + AIM_SECONDS
        with self._site.connect() as connection:
            while time.monotonic() < give_up:
                if connection.execute(tournaments.BETWEEN_STAGES).fetchall():
                    self._aimed += 1
                    return
                time.sleep(0.02)

    def _stop_play(self):
        self._played_until = self._played_until or 1000 * time.time()
        for client in self._clients:
            client.finishing.set()

    def abort(self):
        self._stop_play()
        for client in self._clients:
            client.aborting.set()
        for client in self._clients:
            if client.is_alive():
                client.join()

    def _acknowledged(self):
        return sum(len(client.acknowledged) for client in self._clients)

    def inflict(self, plan):
        started = time.monotonic()
        for number, kind in enumerate(plan, 1):
            enough = self._acknowledged() + ACKNOWLEDGED_BETWEEN_FAULTS
            wait_until("play goes on", lambda enough=enough: self._acknowledged() >= enough)
            time.sleep(self._dice.uniform(0, 0.3))
            if number % AIM_EVERY == 0:
                self._aim_between_stages()
            self._history.append((1000 * time.time(), kind))
            self._faults.cause(kind)
            if number % FAULTS_PER_PROGRESS_LINE == 0:
                so_far = f"{self._acknowledged()} changes, {len(self.failures + self.complaints())} failed checks"
                print(f"{number} faults in {time.monotonic() - started:.0f} s: {so_far}", flush=True)

    def _settled_rounds(self):
        sql = "SELECT table_id, count(*) FROM tables_round WHERE settled_at IS NOT NULL GROUP BY table_id"
        return Counter(dict(self._site.query(sql)))

    def _deadlines(self):
        due = self._site.query("SELECT id, wake_at FROM tables_table WHERE wake_at IS NOT NULL")
        return {(table, wake_at) for table, wake_at in due if table in self._tables}

    def _audit(self, when):
        audit = self._site.start("manage", "audit")
        try:
            if audit.popen.wait(1800):
                self.failures.append(f"The audit {when} failed:\n{audit.output}")
        finally:
            audit.kill()

    def verify(self):
        before = self._settled_rounds()
        for organiser in self._organisers:
            organiser.closing.set()
        self._audit("during play")
        self._cluster.wait_until_whole()
        wait_until("every table settles another round", lambda: {*(self._settled_rounds() - before)} >= {*self._tables})
        for organiser in self._organisers:
            organiser.wait_for_last_tournament()
        self._stop_play()
        wait_until("every request is answered", lambda: not any(client.is_alive() for client in self._clients))
        deadlines = self._deadlines()
        self._audit("after play")
        wait_until("the clock alone moves every table on", lambda: not deadlines & self._deadlines())
        self._app.compare_with_rounds()
        self._paying_app.compare_with_rounds()
        self._paying_app.compare_with_payments(self._paying_users)
        for organiser in self._organisers:
            organiser.compare_with_results(self._site, self._faults.outages)

    def compare_with_records(self):
        events, transfers = effects.read_snapshot(self._site)
        # A client that was cut short may have caused an effect that it never heard of.
        acknowledged = {client.name: client.acknowledged for client in self._clients if not client.cut_short}
        tournament_tables = {table for (table,) in self._site.query(tournaments.TABLES)}
        self.failures += effects.mismatches(acknowledged, events, transfers, self._drop_in_tables, tournament_tables)
        visited = self._visited() | tournament_tables
        in_play = [row for row in events if row[0] in visited and row[2]["at"] < self._played_until]
        idled = {client.name: client.idled for client in self._clients}
        house_deals = {table for table in visited if self._tables.get(table) != "pontoon"}
        self.failures += [f"{self._fault_before(at)}: {text}" for at, text in injustices(in_play, idled, house_deals)]
        self._timeouts = sum(event["type"] == "timeout" for _, _, event in in_play)
        self._rounds = self._settled_rounds().total()

    def _visited(self):
        return {table for client in self._clients for table in client.visited}

    def complaints(self):
        return [complaint for client in self._clients for complaint in client.complaints]

    def summary(self):
        counts = sum((client.counts for client in self._clients), Counter())
        made = Counter(kind for _, kind in self._history)
        kinds = ", ".join(f"{made[kind]} {kind}" for kind in self._faults.kinds)
        return (
            f"{made.total()} faults: {kinds}\n"
            f"{len(self._clients)} clients at {len(self._visited())} tables: {self._rounds} rounds,"
            f" {self._timeouts} time-outs, {sum(len(each.idled) for each in self._clients)} turns idled on purpose\n"
            f"{counts['sent']} requests: {self._acknowledged()} changes acknowledged, {counts['refused']} refused,"
            f" {counts['busy']} busy, {counts['unanswered']} unanswered\n"
            f"{counts['recovered']} lost answers recovered by their key, {counts['repeated']} repeats on purpose,"
            f" {counts['hosted']} private tables opened, run and deleted\n"
            f"{counts['fed']} rounds in an app's feed and at its receiver, {counts['posted_again']} posted again\n"
            f"{counts['paid out']} bets in an app's own currency, each paid out once\n"
            f"{counts['finished knockout']} knockouts and {counts['finished race']} races paid out,"
            f" {counts['cancelled knockout'] + counts['cancelled race']} cancelled with all fees back,"
            f" {counts['shoes verified']} of their shoes verified, {self._aimed} faults aimed between stages\n"
            f"{self._faults.summary()}"
        )


def run_command(run, options):
    """Call `run` with the command's options, print its summary, and exit with 1 if anything went wrong."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    started = time.monotonic()
    summary, failures = run(**vars(options))
    print(f"Seed {options.seed}, {time.monotonic() - started:.0f} s\n{summary}")
    if failures:
        sys.exit("\n".join([f"FAILED in {len(failures)} ways:", *failures]))
    print("Passed: sound books, one effect for each acknowledged request, no unfair time-out, no 500, no table stuck.")
