"""Whether heavy requests delay another player's moves. Each load meets a new server with one worker. Needs Linux."""

import argparse
import multiprocessing
import os
import signal
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.overload.bystander import Bystander
from benchmarks.overload.loads import CROWDS, prepare_process, press
from benchmarks.overload.scene import OldTables, build_scene
from benchmarks.support.load import settled_postgres
from scripts.postgres import children_of
from tests.support.servers import ROOT, Site

MAX_TIMES_THE_MEDIAN = 30
MAX_MIB = 250
SECONDS, SECONDS_TOGETHER = 4, 8
MOVES_PER_MEMORY_READING = 3
LOADS = {name: [name] for name in [*CROWDS, "housekeeping"]} | {"together": [*CROWDS, "housekeeping"]}


@contextmanager
def serving(site):
    command = sys.executable, "-m", "benchmarks.overload.server", "serve"
    settings = {"BLACKJACK_RATE_LIMITS": "on", "ALLOWED_HOSTS": "127.0.0.1,localhost", "PYTHONPATH": str(ROOT)}
    server = site.serve(command=command, **settings)
    try:
        yield server
    finally:
        server.kill()
        site.query("DELETE FROM core_ratecounter")


def resident_mib(pid):
    """With all its descendants. Pages that they share count once for each."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(map(resident_mib, children_of(pid)))
    return 0


def describe(tally):
    text = f"{tally.served} served, {tally.waiting} still waiting, {len(tally.refusals)} refused"
    if times := tally.refusals:
        text += f" (median {1000 * statistics.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms)"
    return text + (f", {len(tally.faults)} FAILED: {tally.faults[0]}" if tally.faults else "")


class Trial:
    def __init__(self, site, generator, names):
        self._site, self._generator = site, generator
        with serving(site) as server:
            self._bystander = Bystander(server)
            self._scene = build_scene(server, self._bystander.table)
            self._old_tables = {name: OldTables(server) for name in names if "housekeeping" in LOADS[name]}
        # Or writing all that out would hold up the first commits.
        for statement in ["VACUUM ANALYZE", "CHECKPOINT"] if site.database_url else ["PRAGMA wal_checkpoint(TRUNCATE)"]:
            site.query(statement)
        os.sync()
        self._median, self._aged = None, []

    def _old_rows(self):
        """Those that an earlier load left count too, since housekeeping may go on with them first."""
        return sum(each.count_rows() for each in self._aged)

    def _timeouts(self):
        table = self._bystander.table.removeprefix("/tables/")
        sql = f"SELECT count(*) FROM tables_event WHERE table_id = '{table}' AND data ->> 'type' = 'timeout'"
        return self._site.query(sql)[0][0]

    def measure_quiet(self):
        with serving(self._site) as server:
            self._bystander.arrive(server)
            until = time.monotonic() + SECONDS
            times = list(self._bystander.moves(lambda: time.monotonic() < until))
            memory = resident_mib(server.popen.pid)
        self._median = statistics.median(times)
        print(f"quiet: median {1000 * self._median:.1f} ms, {self._slowest(times)}, {memory:.0f} MiB", flush=True)

    def _slowest(self, times):
        return f"slowest of {len(times)} moves {1000 * max(times):.0f} ms ({max(times) / self._median:.1f} times)"

    def measure(self, name):
        """Returns whether every target was met."""
        crowds, old_tables = [each for each in LOADS[name] if each in CROWDS], self._old_tables.get(name)
        seconds = SECONDS_TOGETHER if name == "together" else SECONDS
        if old_tables:
            self._aged.append(old_tables)
        times, memory, timeouts, rows = [], 0, self._timeouts(), self._old_rows()
        with serving(self._site) as server:
            self._bystander.arrive(server)
            if old_tables:
                old_tables.age()
            load = self._generator.submit(press, crowds, urlsplit(server.url).port, self._scene, seconds)
            for number, took in enumerate(self._bystander.moves(lambda: not load.done())):
                times.append(took)
                if number % MOVES_PER_MEMORY_READING == 0:
                    memory = max(memory, resident_mib(server.popen.pid))
        tallies, timeouts, refusals = load.result(), self._timeouts() - timeouts, self._bystander.refusals
        lines = [f"{each}: {describe(tally)}" for each, tally in tallies.items()]
        faults = timeouts or refusals or any(tally.faults for tally in tallies.values())
        if old_tables:
            cleared = rows - self._old_rows()
            lines.append(f"housekeeping: {cleared:,} of {rows:,} rows cleared")
            faults = faults or not cleared
        met = not faults and max(times) <= MAX_TIMES_THE_MEDIAN * self._median and memory < MAX_MIB
        print(
            f"{name}: median {1000 * statistics.median(times):.1f} ms, {self._slowest(times)}, {timeouts} time-outs,"
            f" {refusals} busy, {memory:.0f} MiB{'' if met else '  MISSED'}",
            *lines,
            sep="\n    ",
            flush=True,
        )
        return met


def run_overload(store, names):
    """Returns the names of the loads that missed a target."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blackjack-overload-")))
        url = stack.enter_context(settled_postgres()).url() if store == "postgres" else ""
        site = stack.enter_context(Site(folder, url))
        generator = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare_process))
        generator.submit(int).result()  # it has started before anything is timed
        trial = Trial(site, generator, names)
        trial.measure_quiet()
        return [name for name in names if not trial.measure(name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", choices=["sqlite", "postgres"], help="default: both, in turn")
    parser.add_argument("loads", nargs="*", metavar="load", help=f"any of {', '.join(LOADS)}; default: all")
    options = parser.parse_args()
    if unknown := [name for name in options.loads if name not in LOADS]:
        parser.error(f"there is no load {unknown[0]}; choose from {', '.join(LOADS)}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    # In this order, since unfinished housekeeping goes on under the next load.
    names, missed = [name for name in LOADS if name in (options.loads or LOADS)], []
    for store in [options.store] if options.store else ["sqlite", "postgres"]:
        print(f"On {store}", flush=True)
        missed += [f"{name} on {store}" for name in run_overload(store, names)]
    targets = f"every move within {MAX_TIMES_THE_MEDIAN} times the quiet median, no time-out, under {MAX_MIB} MiB"
    if missed:
        sys.exit(f"MISSED under {', '.join(missed)}. The targets: {targets}.")
    print(f"Passed: {targets}.")


if __name__ == "__main__":
    main()
