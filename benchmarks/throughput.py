"""Moves per second against *plain* and *limit*, and latency at half the peak."""

import argparse
import socket
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks import limit
from benchmarks.load import PRODUCTION, PlainLoad, drive, require_sound_books, settled_postgres, table_loads
from scripts.postgres import free_port
from tests.support.servers import ROOT, Site, eventually

WORKERS = 2
CLIENTS = 32


@contextmanager
def plain_loads(site, games, threads):
    port = free_port()
    command = [sys.executable, "-m", "gunicorn", "benchmarks.plain:application", f"--bind=127.0.0.1:{port}"]
    command += [f"--workers={WORKERS}", f"--threads={threads}", "--keep-alive=75", "--log-level=error"]
    with subprocess.Popen(command, cwd=ROOT, env=site.environment) as server:
        try:
            eventually(lambda: _listens(port))
            yield [PlainLoad(f"http://127.0.0.1:{port}", *game) for game in games]
        finally:
            server.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=2, help="of each turn")
    parser.add_argument("--turns", type=int, default=11, help="the contestants take turns, and the median counts")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, postgres = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            stack.enter_context(settled_postgres()),
        )
        ours, plain = (stack.enter_context(Site(folder, postgres.url())) for _ in range(2))
        made = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.plain", str(CLIENTS)], env=plain.environment, text=True
        )
        games = [line.split() for line in made.splitlines()]
        contestants = {
            "this service": table_loads(ours.serve("--workers", str(WORKERS), **PRODUCTION), CLIENTS),
            "plain, sync workers": stack.enter_context(plain_loads(plain, games, 1)),
            "plain, four threads each": stack.enter_context(plain_loads(plain, games, 4)),
        }
        turns = [
            {name: len(drive(loads, options.seconds)) / options.seconds for name, loads in contestants.items()}
            for _ in range(options.turns + 2)
        ][2:]  # the first two warm up
        rates = {name: statistics.median(turn[name] for turn in turns) for name in contestants}
        for name, rate in rates.items():
            print(f"{name}: {rate:.0f} moves/s ({', '.join(f'{turn[name]:.0f}' for turn in turns)})")
        peak = rates.pop("this service")
        print(f"Against the faster plain: {peak / max(rates.values()):.2f} times")

        cuts = statistics.quantiles(drive(contestants["this service"], 10 * options.seconds, peak / 2), n=100)
        median, p99 = 1000 * cuts[49], 1000 * cuts[98]
        print(f"At half the peak: median {median:.1f} ms, p99 {p99:.1f} ms: {p99 / median:.1f} times")
        require_sound_books(ours)
        most = limit.hits_per_second(postgres, ours, 16, 3 * options.seconds)
        print(f"limit: {most:.0f} hits/s. Against it: {peak / most:.2f}")


if __name__ == "__main__":
    main()
