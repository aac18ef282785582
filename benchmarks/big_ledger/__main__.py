"""Every admin list and bankroll endpoint with a million ledger rows, beside the same with ten thousand."""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scripts.postgres import Postgres
from tests.support.servers import ROOT, Site

SIZES = (10_000, 1_000_000)
REPEATS = 9
ROWS_FOR_A_PLAYER = 10


@contextmanager
def site_with_samples(postgres_url):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres_url) as site:
        server = site.serve()  # the first start makes the schema, the tables and the operator
        server.admin().patch("/tables/classic", rules={"pause_seconds": 0})
        server.kill()
        command = [sys.executable, "-m", "benchmarks.big_ledger.samples"]
        subprocess.run(command, cwd=ROOT, env=site.environment, check=True)
        yield site


@contextmanager
def filled_site(postgres_url, samples, rows):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres_url, copy_of=samples) as site:
        site.query(
            Path(__file__).with_name("year.sql").read_text().format(rows=rows, players=rows // ROWS_FOR_A_PLAYER)
        )
        site.query("VACUUM")  # as autovacuum would have in a year, and must not in the middle of the timing
        yield site


def ask(probe, label):
    print(label, file=probe.stdin, flush=True)
    return json.loads(probe.stdout.readline())


def compare(label, target, probes):
    """Print one line, and say whether it meets its target, if it has one."""
    # The sizes take turns, so that a busy moment of the machine slows both. The first turn only warms up.
    turns = [[ask(probe, label) for probe in probes] for _ in range(1 + REPEATS)][1:]
    by_size = list(zip(*turns, strict=True))
    statuses = {status for turn in turns for status, _, _ in turn}
    few, many = (max(queries for _, queries, _ in samples) for samples in by_size)
    small, large = (1000 * statistics.median(seconds for _, _, seconds in samples) for samples in by_size)
    times, same_queries = target or (math.inf, False)
    met = max(statuses) < 300 and (few == many or not same_queries) and large <= times * small
    verdict = f"MISSED (status {max(statuses)})" if not met else "" if target else "no target"
    print(f"{label:64} {few:3} {many:3} {small:8.1f} {large:8.1f} {large / small:6.2f} {verdict}", flush=True)
    return met


def compare_all(environments):
    command = [sys.executable, "-m", "benchmarks.big_ledger.probe"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        probes = [stack.enter_context(subprocess.Popen(command, cwd=ROOT, env=each, **pipes)) for each in environments]
        targets, _ = (json.loads(probe.stdout.readline()) for probe in probes)
        print(f"{f'with {SIZES[0]:,} and {SIZES[1]:,} rows':64} queries {'median ms':>17}  ratio")
        missed = [label for label, target in targets.items() if not compare(label, target, probes)]
    print(f"{len(missed)} of {sum(map(bool, targets.values()))} miss their target.")
    return missed


def main():
    with Postgres(max_wal_size="4GB") as postgres, ExitStack() as stack:
        samples = stack.enter_context(site_with_samples(postgres.url()))
        sites = [stack.enter_context(filled_site(postgres.url(), samples, rows)) for rows in SIZES]
        missed = compare_all([site.environment for site in sites])
        command = [sys.executable, "-m", "benchmarks.big_ledger.backfill"]
        subprocess.run(command, cwd=ROOT, env=sites[-1].environment, check=True)
        return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
