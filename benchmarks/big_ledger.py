"""Every admin list and bankroll endpoint with a million ledger rows, beside the same with ten thousand."""

import json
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
MOST_TIMES_SLOWER = 2


@contextmanager
def filled_site(postgres_url, rows):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres_url) as site:
        site.serve().kill()  # the first start makes the schema, the tables and the operator
        site.query(Path(__file__).with_suffix(".sql").read_text().format(rows=rows))
        site.query("VACUUM")  # as autovacuum would have in a year, and must not in the middle of the timing
        yield site


def ask(probe, label):
    print(label, file=probe.stdin, flush=True)
    return json.loads(probe.stdout.readline())


def compare(label, probes):
    """Print one line, and say whether it meets the target."""
    # The sizes take turns, so that a busy moment of the machine slows both. The first turn only warms up.
    turns = [[ask(probe, label) for probe in probes] for _ in range(1 + REPEATS)][1:]
    by_size = list(zip(*turns, strict=True))
    statuses = {status for turn in turns for status, _, _ in turn}
    few, many = (max(queries for _, queries, _ in samples) for samples in by_size)
    small, large = (1000 * statistics.median(seconds for _, _, seconds in samples) for samples in by_size)
    met = max(statuses) < 300 and few == many and large <= MOST_TIMES_SLOWER * small
    verdict = "" if met else f"MISSED (status {max(statuses)})"
    print(f"{label:48} {few:3} {many:3} {small:8.1f} {large:8.1f} {large / small:6.2f} {verdict}", flush=True)
    return met


def compare_all(environments):
    command = [sys.executable, "-m", "benchmarks.big_ledger_probe"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        probes = [stack.enter_context(subprocess.Popen(command, cwd=ROOT, env=each, **pipes)) for each in environments]
        labels, _ = (json.loads(probe.stdout.readline()) for probe in probes)
        print(f"{f'with {SIZES[0]:,} and {SIZES[1]:,} rows':48} queries {'median ms':>17}  ratio")
        missed = [label for label in labels if not compare(label, probes)]
    print(f"{len(labels) - len(missed)} of {len(labels)} meet the target.")
    return missed


def main():
    with Postgres(max_wal_size="4GB") as postgres, ExitStack() as stack:
        sites = [stack.enter_context(filled_site(postgres.url(), rows)) for rows in SIZES]
        return 1 if compare_all([site.environment for site in sites]) else 0


if __name__ == "__main__":
    sys.exit(main())
