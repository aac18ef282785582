"""Moves per second at every kind of table, against *plain* and *limit*, and latency at half the peak."""

import argparse
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks import limit
from benchmarks.support.load import (
    PRODUCTION,
    PlainLoad,
    drive,
    mixed_loads,
    require_sound_books,
    settled_postgres,
    table_loads,
)
from blackjack_api.cli.arguments import integer_argument
from scripts.postgres import free_port
from tests.support.servers import ROOT, Site, eventually, listens

WORKERS = 2
CLIENTS = 32


@contextmanager
def plain_loads(site, games, threads):
    port = free_port()
    command = [sys.executable, "-m", "gunicorn", "benchmarks.support.plain:application", f"--bind=127.0.0.1:{port}"]
    command += [f"--workers={WORKERS}", f"--threads={threads}", "--keep-alive=75", "--log-level=error"]
    command += ["--no-control-socket"]  # two at once would both want the one in the user's home
    with subprocess.Popen(command, cwd=ROOT, env=site.environment) as server:
        try:
            eventually(lambda: listens(port))
            yield [PlainLoad(f"http://127.0.0.1:{port}", *game) for game in games]
        finally:
            server.terminate()


def moves_per_second(loads, seconds):
    started = time.perf_counter()
    return len(drive(loads, seconds)) / (time.perf_counter() - started)  # the last answers come after the bell


def compare(ours, theirs):
    """The ratio of the mean rates, and its 95% interval from resampling the turns in pairs."""
    pairs, chance = list(zip(ours, theirs, strict=True)), random.Random(21)

    def ratio(sample):
        return sum(one for one, _ in sample) / sum(other for _, other in sample)

    cuts = statistics.quantiles((ratio(chance.choices(pairs, k=len(pairs))) for _ in range(2000)), n=40)
    rates = f"{statistics.mean(ours):.0f} against {statistics.mean(theirs):.0f} a second"
    return f"{ratio(pairs):.3f} times ({cuts[0]:.3f} to {cuts[-1]:.3f}): {rates}"


def describe_latency(loads, seconds, windows):
    """The latency at half the peak rate. Each window measures its own peak, since a machine's speed drifts."""
    latencies = []
    for _ in range(windows):
        latencies += drive(loads, 5 * seconds, moves_per_second(loads, seconds) / 2)
    cuts = statistics.quantiles(latencies, n=100)
    return f"At half the peak: a median of {1000 * cuts[49]:.1f} ms, and a 99th percentile of {1000 * cuts[98]:.1f} ms"


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=integer_argument(1, 600), default=2, help="of each turn")
    parser.add_argument("--turns", type=integer_argument(1, 1000), default=24, help="that each contestant takes")
    parser.add_argument(
        "--mix",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="play at listed, solo, private, app and drop-in tables, which is the default, or only at listed ones",
    )
    parser.add_argument("--only-plain", action="store_true", help="stop after *plain*: about three minutes")
    return parser.parse_args()


def main():
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    with ExitStack() as stack:
        folder, postgres = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            stack.enter_context(settled_postgres()),
        )
        ours, plain, frozen = (stack.enter_context(Site(folder, postgres.url())) for _ in range(3))
        made = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.support.plain", str(CLIENTS)], env=plain.environment, text=True
        )
        games = [line.split() for line in made.splitlines()]
        make_loads = mixed_loads if options.mix else table_loads
        contestants = {
            "this service": make_loads(ours.serve("--workers", str(WORKERS), **PRODUCTION), CLIENTS),
            "plain, sync workers": stack.enter_context(plain_loads(plain, games, 1)),
            "plain, four threads each": stack.enter_context(plain_loads(plain, games, 4)),
        }
        turns = [
            {name: moves_per_second(loads, options.seconds) for name, loads in contestants.items()}
            for _ in range(options.turns + 2)
        ][2:]  # the first two warm up
        rates = {name: [turn[name] for turn in turns] for name in contestants}
        our_loads, our_rates = contestants["this service"], rates.pop("this service")
        for name, their_rates in rates.items():
            print(f"Against {name}: {compare(our_rates, their_rates)}", flush=True)

        if not options.only_plain:
            print(describe_latency(our_loads, options.seconds, options.turns // 3 + 1), flush=True)
        require_sound_books(ours)
        if options.only_plain:
            return

        # Longer turns, since pgbench starts each with new connections, whose caches are cold.
        hits_per_second, seconds = limit.prepare(postgres, frozen), 3 * options.seconds
        turns = [
            (moves_per_second(our_loads, seconds), hits_per_second(seconds)) for _ in range(options.turns // 4 + 1)
        ]
        print(f"Against limit: {compare(*zip(*turns, strict=True))}")


if __name__ == "__main__":
    main()
