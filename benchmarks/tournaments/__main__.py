"""What a large knockout costs, from its first entry to its audit. Exits with 1 if it misses a target.

Processor time is that of the server and Postgres together. Needs Linux.
"""

import argparse
import itertools
import signal
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import uvloop

from benchmarks.scale import UNLIMITED
from benchmarks.support.load import TableLoad, settled_postgres
from benchmarks.support.processor import play_rounds, processes_of, processor_seconds, seconds_a_move
from benchmarks.tournaments.knockout import Knockout
from benchmarks.tournaments.queries import CountingLine
from blackjack_api.cli.arguments import integer_argument
from tests.support.callers import BASE
from tests.support.servers import Site

TARGET_ENTRANTS, TARGET_SECONDS = 1000, 5  # until the next stage is seated
TARGET_MOVE = 1.3
TARGET_PAGE = 1.2  # the same cost, give or take the noise
PAGE_SIZE, PAGES_IN_A_TURN = 50, 30


class Run:
    def __init__(self, store, site, counter, turns):
        self._store, self._site, self._counter, self._turns = store, site, counter, turns
        self._server = site.serve(**UNLIMITED)
        self._processes, self._admin = processes_of(self._server), self._server.admin()
        self.misses = []

    def _report(self, text, *, missed=False):
        print(line := f"{self._store}, {text}", flush=True)
        self.misses += [line] * missed

    def _processor_seconds(self):
        """The audit's time is included, once it has ended."""
        return processor_seconds(self._processes) + sum(getrusage(RUSAGE_CHILDREN)[:2])

    @contextmanager
    def _timing(self, what, target=None):
        began, before = time.monotonic(), self._processor_seconds()
        yield
        took, spent = time.monotonic() - began, self._processor_seconds() - before
        self._report(f"{what}: {took:.2f} s, and {spent:.2f} s of processor time", missed=took > (target or took))

    def _compare_pages(self, knockout, when):
        if self._site.database_url:
            self._site.query("ANALYZE tables_entrant")  # as autovacuum would within a minute
        reader, pages = self._server.register(), [f"{knockout.path}/standings?limit={PAGE_SIZE}"]
        while (page := reader.get(pages[-1]))["next"]:
            pages.append(page["next"].partition(BASE)[2])
        first, last = pages[0], pages[-1 if len(page["results"]) == PAGE_SIZE else -2]  # the last full one
        spent, queries = {first: 0, last: 0}, {}
        for path in [first, last] * self._turns:
            before = self._processor_seconds()
            for _ in range(PAGES_IN_A_TURN):
                reader.get(path)
            spent[path] += self._processor_seconds() - before
        for path in [first, last] * 2:  # the first time fills the process's caches
            self._counter.send("GET", path, reader.token)
            queries[path] = self._counter.queries.pop()
        ratio, each = spent[last] / spent[first], 1000 * spent[last] / (self._turns * PAGES_IN_A_TURN)
        self._report(
            f"the last page of the standings {when}: {each:.2f} ms, {ratio:.2f} times the first;"
            f" {queries[last]} queries against {queries[first]}",
            missed=max(ratio, 1 / ratio) > TARGET_PAGE or queries[last] != queries[first],
        )

    def _queries_a_move(self, load):
        load.line, self._counter.queries = self._counter, []
        uvloop.run(play_rounds(load))
        return statistics.mean(self._counter.queries)

    def play_knockout(self, players):
        """Each stage has one hand, since its length makes no difference to what is timed."""
        knockout = Knockout(self._server, self._admin, hands=1, entry_fee=10, prizes=[1] * 100)
        tenth = len(players) // 10
        with self._timing(f"the first {tenth} entries"):
            knockout.enter(players[:tenth])
        knockout.enter(players[tenth:-tenth])
        with self._timing(f"the last {tenth} entries"):
            knockout.enter(players[-tenth:])
        self._compare_pages(knockout, "when all tie")
        with self._timing(f"from the start until {len(players)} are seated"):
            knockout.start()
        target = TARGET_SECONDS if len(players) <= TARGET_ENTRANTS else None
        for stage in itertools.count(2):
            if knockout.play_stage():
                break
            with self._timing(f"from the last table's end until stage {stage} is seated", target):
                knockout.wait_until_seated(stage)
        with self._timing("from the final's end until all is paid"):
            knockout.wait_until_paid()
        self._compare_pages(knockout, "at the end")

    def audit(self):
        with self._timing("the audit"):
            audit = self._site.start("audit")
            assert audit.popen.wait() == 0, audit.output

    def compare_moves(self, players):
        ordinary = TableLoad(self._server, self._admin, seats=7)
        knockout = Knockout(self._server, self._admin, hands=1000, like=ordinary.view["id"])
        knockout.enter(players)
        knockout.start()
        loads = next(load for load in knockout.tables() if len(load.players) == 7), ordinary
        seconds, usual = seconds_a_move(loads, self._processes, self._turns)
        queries, usual_queries = map(self._queries_a_move, loads)
        self._report(
            f"a move: {1000 * seconds:.2f} ms, {seconds / usual:.2f} times one at an ordinary table of seven;"
            f" {queries:.2f} queries against {usual_queries:.2f}",
            missed=seconds / usual > TARGET_MOVE,
        )

    def perform(self, entrants):
        players = [self._server.register() for _ in range(entrants)]
        self.play_knockout(players)
        self.audit()
        if entrants <= TARGET_ENTRANTS:
            self.compare_moves(players)
        return self.misses


def measure(store, database_url, entrants, turns):
    """Return the lines of output that missed their targets."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), database_url) as site,
        CountingLine(site.environment) as counter,
    ):
        return Run(store, site, counter, turns).perform(entrants)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    sizes = f"above {TARGET_ENTRANTS}, moves are not compared and seating has no target"
    parser.add_argument("--entrants", type=integer_argument(100, 10_000), default=TARGET_ENTRANTS, help=sizes)
    parser.add_argument("--turns", type=integer_argument(1, 50), default=15, help="in each comparison")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    misses = measure("SQLite", "", **vars(options))
    with settled_postgres() as postgres:
        misses += measure("Postgres", postgres.url(), **vars(options))
    if misses:
        sys.exit("\n".join(["These missed their targets:", *misses]))


if __name__ == "__main__":
    main()
