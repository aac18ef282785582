"""Play as browsers do: with a session, a CSRF token and an open stream each. One worker serves them, on Postgres.

move      a move at a table of seven, against the same move by token without streams
crowd     more and more players, who each move once in five seconds
audience  a move at a table of 50 seats with 500 watchers, who share 20 sessions

A move is over when every stream of its table has it. Processor time is that of the server and Postgres together.
"""

import argparse
import asyncio
import random
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import uvloop

from benchmarks.support.browser_load import BrowserLoad, TokenLoad, stream_query
from benchmarks.support.commands import CHECKOUT
from benchmarks.support.load import PRODUCTION
from benchmarks.support.processor import processes_of, processor_seconds
from scripts.postgres import Postgres
from tests.support.servers import Site

SEATS = 7
SECONDS_BETWEEN_MOVES = 5


class Cost(NamedTuple):
    """Of one move. Bytes are those of requests, responses and streams, with their headers."""

    seconds: float
    queries: float
    bytes: float

    def __str__(self):
        return f"{1000 * self.seconds:.1f} ms, {self.queries:.1f} queries and {self.bytes / 1000:,.1f} KB"


def count_queries(server):
    """All that Postgres has been sent, by background jobs too. Its own checks of foreign keys are left out."""
    return int(server.site.query("SELECT sum(calls) FROM pg_stat_statements WHERE query !~ 'KEY SHARE OF x'")[0][0])


async def measure(server, load, seconds):
    """Play whole rounds for at least so long, since a deal costs more than a bet."""
    processes, moves, end = processes_of(server), 0, time.monotonic() + seconds
    queries, sent, spent = count_queries(server), load.bytes, processor_seconds(processes)
    while not moves or time.monotonic() < end:
        last = load.view["round"] + 1
        while load.view["round"] < last or load.view["phase"] != "betting":
            await load.move()
            moves += 1
    spent = processor_seconds(processes) - spent
    return Cost(spent / moves, (count_queries(server) - queries) / moves, (load.bytes - sent) / moves)


async def against_token(server, browsers, seconds, turns):
    """The least cost of each kind of move, as a line. They take turns, after one that warms up."""
    loads = browsers, TokenLoad(server, server.admin(), len(browsers.players))
    costs = [[await measure(server, load, seconds / turns) for load in loads] for _ in range(turns + 1)][1:]
    by_browser, by_token = (min(each) for each in zip(*costs, strict=True))
    for load in loads:
        load.close()
    return f"{by_browser}; by token {by_token}; {by_browser.seconds / by_token.seconds:.2f} times the processor time"


async def move(server, query, options):
    load = BrowserLoad(server, server.admin(), SEATS)
    await load.open_streams(query)
    print(f"A browser's move at a table of seven: {await against_token(server, load, options.seconds, turns=4)}")


async def audience(server, query, options):
    load = BrowserLoad(server, server.admin(), 50, options.watchers)
    await load.open_streams(query)
    line = await against_token(server, load, options.seconds, turns=1)
    print(f"A move at 50 seats with {options.watchers} watchers: {line}")


async def play_at_leisure(load, chance, end):
    """Return how long each move took that was over by `end`. A table that falls behind moves as fast as it can."""
    gap = SECONDS_BETWEEN_MOVES / SEATS
    due, latencies = time.monotonic() + chance.uniform(0, gap), []
    while max(due, time.monotonic()) < end:
        await asyncio.sleep(due - time.monotonic())
        started = time.monotonic()
        await load.move()
        if (now := time.monotonic()) < end:
            latencies.append(now - started)
        due += gap * chance.uniform(0.5, 1.5)
    load.line.close()  # or the server would, while more players are being seated
    return latencies


async def crowd(server, query, options):
    admin, loads, chance, processes = server.admin(), [], random.Random(7), processes_of(server)
    for players in sorted(options.players):
        while len(loads) * SEATS < players:
            loads.append(BrowserLoad(server, admin, SEATS))
            await loads[-1].open_streams(query)
        spent, end = processor_seconds(processes), time.monotonic() + options.seconds
        tables = await asyncio.gather(*(play_at_leisure(load, chance, end) for load in loads))
        spent, latencies = processor_seconds(processes) - spent, [each for table in tables for each in table]
        cuts = statistics.quantiles(latencies, n=100, method="inclusive")
        print(
            f"{len(loads) * SEATS:,} players: {len(latencies) / options.seconds:.0f} moves a second"
            f" of {len(loads) * SEATS / SECONDS_BETWEEN_MOVES:.0f}, at {1000 * spent / len(latencies):.1f} ms each;"
            f" every stream has a move after {1000 * cuts[49]:.0f} ms (median) or {1000 * cuts[98]:.0f} ms (p99)"
        )
    for load in loads:
        load.close()


PARTS = {"move": move, "crowd": crowd, "audience": audience}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="without any, all three")
    parser.add_argument("--seconds", type=float, default=6, help="for which each figure is measured")
    parser.add_argument("--players", type=int, nargs="+", default=[140, 280], help="the sizes of the crowd")
    parser.add_argument("--watchers", type=int, default=500, help="the size of the audience")
    parser.add_argument("--baseline", type=Path, metavar="FOLDER", help="another checkout, to measure first")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    if options.seconds < 2 or min(options.players) < 1 or options.watchers < 0:
        parser.error("give at least 2 seconds, 1 player and 0 watchers")
    if options.baseline and not (options.baseline / "blackjack_api").is_dir():
        parser.error(f"{options.baseline} is no checkout of this project")
    return options


def main():
    options = parse_options()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    command = (sys.executable, "-c", "from blackjack_api.cli import main; main()", "serve")
    with Postgres(shared_preload_libraries="pg_stat_statements") as postgres:
        for checkout in filter(None, [options.baseline, CHECKOUT]):
            if options.baseline:
                print(f"{checkout}:")
            with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres.url()) as site:
                server = site.serve("--workers", "1", command=command, PYTHONPATH=str(checkout.resolve()), **PRODUCTION)
                site.query("CREATE EXTENSION pg_stat_statements")
                for part in options.parts or PARTS:
                    uvloop.run(PARTS[part](server, stream_query(checkout), options))


if __name__ == "__main__":
    main()
