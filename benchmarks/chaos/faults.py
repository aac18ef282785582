"""The ways to break the cluster, and what must hold during each and soon after it."""

import itertools
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg

from benchmarks.chaos.clients import ANSWER_SECONDS, Prober, send
from benchmarks.chaos.cluster import session_name, wait_until

TURN_SECONDS = 5
IDLE_SECONDS = 8
MAX_RESUME_SECONDS = 5
MAX_WAIT_SECONDS = 10  # for a table's lock, for `busy`, and for /readyz to turn false
AMBUSH_SECONDS = 5

_LOCKED_BY_NODE = """
    SELECT id FROM tables_table JOIN pg_stat_activity ON backend_xid = tables_table.xmax
    WHERE application_name = %s AND pg_stat_activity.state = ANY(%s)
"""


class Faults:
    def __init__(self, cluster, database, dice, fail):
        self._cluster, self._database, self._dice, self._fail = cluster, database, dice, fail
        self._probers = [Prober(port) for port in cluster.ports]
        self._times = defaultdict(list)
        self.outages, self._refusing_since = [], None  # the first: when Postgres was away, as (began, ended)
        # In turn and not by the dice, so that even a short run meets the harder form of each.
        self._primary_hangs = itertools.cycle([True, False, False])
        self._freeze_is_long = itertools.cycle([True, False, False])
        self._cuts_sessions = itertools.cycle([True, False])

    @property
    def kinds(self):
        return list(FAULTS)

    def cause(self, kind):
        FAULTS[kind][0](self)

    def summary(self):
        lines = (f"{what}: at most {max(times):.1f} s, of {len(times)}" for what, times in sorted(self._times.items()))
        return "\n".join(lines)

    def _note(self, what, seconds, most=None):
        self._times[what].append(seconds)
        if most and seconds > most:
            self._fail(f"{what}: {seconds:.1f} s, and the limit is {most} s.")

    def _wait_for_moves(self, since):
        """Seconds until each node has acknowledged a move."""

        def wait(prober):
            wait_until("each node takes a move", lambda: prober.move(ANSWER_SECONDS).status == 200)
            return time.monotonic() - since

        with ThreadPoolExecutor() as pool:
            return list(pool.map(wait, self._probers))

    def _expect_refusals(self, state):
        started, self._refusing_since = time.monotonic(), time.time()

        def move(prober):
            if not (reply := prober.move(MAX_WAIT_SECONDS)).is_busy:
                self._fail(f"With the database {state}, a move got {reply}.")
            return time.monotonic() - started

        def readiness(port):
            while (status := send(port, "GET", "/readyz", seconds=MAX_WAIT_SECONDS, base="").status) != 503:
                if time.monotonic() > started + MAX_WAIT_SECONDS:
                    self._fail(f"With the database {state}, /readyz gave {status or 'no answer'}.")
                    break
                time.sleep(0.1)
            return time.monotonic() - started

        with ThreadPoolExecutor(2 * len(self._probers)) as pool:
            moves, readinesses = pool.map(move, self._probers), pool.map(readiness, self._cluster.ports)
            self._note(f"Database {state}, until a move got busy", max(moves))
            self._note(f"Database {state}, until /readyz gave 503", max(readinesses))

    def _expect_recovery(self, state):
        self.outages.append((self._refusing_since, time.time()))
        self._note(f"Database no longer {state}, until both nodes moved", max(self._wait_for_moves(time.monotonic())))

    @contextmanager
    def _sparing_the_workers(self):
        self._cluster.wait_until_whole()
        workers = self._cluster.workers()
        yield
        for port in self._cluster.ports:
            wait_until("/readyz is true again", lambda port=port: send(port, "GET", "/readyz", base="").status == 200)
        if self._cluster.workers() != workers:
            self._fail("A worker did not outlive the database's fault.")

    def kill_worker(self):
        self._cluster.kill_worker(self._dice.choice(self._cluster.ports))

    def kill_node(self):
        self._cluster.kill_node(self._dice.choice(self._cluster.ports))

    def kill_clock(self):
        self._cluster.kill_clock()

    def crash_postgres(self):
        with self._sparing_the_workers():
            self._database.primary.crash()
            try:
                self._expect_refusals("down")
                time.sleep(self._dice.random())
            finally:
                self._database.primary.start()
            self._expect_recovery("down")
            self._database.wait_for_standby()

    def promote_standby(self):
        old, hangs = self._database.primary, next(self._primary_hangs)
        with self._sparing_the_workers():
            old.freeze() if hangs else old.kill()
            time.sleep(self._dice.uniform(0, 1.5))  # until the loss is noticed
            promoted_at = time.monotonic()
            self._database.promote()
            try:
                waits = self._wait_for_moves(promoted_at)
            finally:
                if hangs:
                    old.kill()
                self._database.rebuild_standby()
            what = f"Promotion over a {'frozen' if hangs else 'killed'} primary, until"
            self._note(f"{what} a move was acknowledged", min(waits), MAX_RESUME_SECONDS)
            self._note(f"{what} both nodes moved", max(waits))

    def freeze_postgres(self):
        with self._sparing_the_workers():
            until = time.monotonic() + (IDLE_SECONDS + 1 if next(self._freeze_is_long) else 2)
            try:
                self._database.primary.freeze()
                self._expect_refusals("frozen")
                time.sleep(max(0, until - time.monotonic()))
            finally:
                self._database.primary.thaw()
            self._expect_recovery("frozen")

    def make_read_only(self):
        name = self._cluster.site.query("SELECT current_database()")[0][0]
        with self._sparing_the_workers():
            until = time.monotonic() + self._dice.uniform(2, TURN_SECONDS + 1)
            with self._database.read_only(name, cut_sessions=next(self._cuts_sessions)):
                self._expect_refusals("read-only")
                time.sleep(max(0, until - time.monotonic()))
            self._expect_recovery("read-only")

    def silence_node(self):
        """Stop it as it holds a table's lock. That lasts a few milliseconds, so it may take several tries."""
        self._cluster.wait_until_whole()
        port, give_up = self._dice.choice(self._cluster.ports), time.monotonic() + AMBUSH_SECONDS
        with self._cluster.site.connect() as connection:

            def locked(*states):
                return connection.execute(_LOCKED_BY_NODE, [session_name(port), list(states)]).fetchone()

            while time.monotonic() < give_up:
                if locked("active", "idle in transaction"):
                    with self._cluster.silenced(port):
                        since = time.monotonic()
                        time.sleep(0.03)  # for what it has already sent
                        if table := locked("idle in transaction"):
                            self._expect_release(connection, table, since)
                            return
                time.sleep(0.001)
        with self._cluster.silenced(port):
            time.sleep(TURN_SECONDS)

    def _expect_release(self, connection, table, since):
        connection.execute(f"SET statement_timeout = '{MAX_WAIT_SECONDS + 5}s'")
        with suppress(psycopg.errors.QueryCanceled):
            connection.execute("SELECT FROM tables_table WHERE id = %s FOR NO KEY UPDATE", table)
        self._note("Node silent with a table's lock, until it was free", time.monotonic() - since, MAX_WAIT_SECONDS)
        time.sleep(self._dice.random())


# In each forty faults, how many are of each kind. The slow kinds are rare, so that a thousand do not take hours.
FAULTS = {
    "worker": (Faults.kill_worker, 16),
    "node": (Faults.kill_node, 5),
    "clock": (Faults.kill_clock, 13),
    "Postgres": (Faults.crash_postgres, 1),
    "promotion": (Faults.promote_standby, 2),
    "silent node": (Faults.silence_node, 1),
    "frozen database": (Faults.freeze_postgres, 1),
    "read-only database": (Faults.make_read_only, 1),
}
