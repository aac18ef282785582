"""What a move at a drop-in table costs in processor time, against a seated one. Exits with 1 if it misses its target.

The time is that of the server and Postgres together. Bets count as moves. Needs Linux.
"""

import argparse
import os
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import uvloop

from benchmarks.scale import UNLIMITED
from benchmarks.support.load import DropInLoad, TableLoad, add_app, require_sound_books, settled_postgres
from blackjack_api.cli.arguments import integer_argument
from tests.support.servers import Site

TARGET = 1.3
ROUNDS_IN_A_TURN = 15
WARM_UP_TURNS = 8  # until Postgres has planned each statement, and the grader has worked out the odds


def processor_seconds(families):
    """Return the time that these processes and their children have used, those that have ended too."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if int(path.parent.name) in families or int(fields[1]) in families:
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def postmaster_of(site):
    ((folder,),) = site.query("SHOW data_directory")
    return int(Path(folder, "postmaster.pid").read_text().split()[0])


async def play_rounds(load):
    """Play one turn's rounds to their end, and return the number of moves."""
    last, moves = load.view["round"] + ROUNDS_IN_A_TURN, 0
    while load.view["round"] < last or load.view["turn"]:
        await load.move()
        moves += 1
    load.line.close()
    return moves


def seconds_a_move(loads, processes, turns):
    """Return the processor time of each load's moves. They take turns, so that any drift affects all alike."""
    seconds, moves = [0] * len(loads), [0] * len(loads)
    for turn in range(-WARM_UP_TURNS, turns):
        for index, load in enumerate(loads):
            before = processor_seconds(processes)
            made = uvloop.run(play_rounds(load))
            if turn >= 0:
                seconds[index] += processor_seconds(processes) - before
                moves[index] += made
    return [spent / made for spent, made in zip(seconds, moves, strict=True)]


def compare(store, database_url, turns):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database_url) as site:
        server = site.serve(**UNLIMITED)
        processes = [server.popen.pid, *([postmaster_of(site)] if database_url else [])]
        admin, app, paying_app = server.admin(), add_app(server), add_app(server)
        site.query(f"UPDATE accounts_app SET currency = 'own' WHERE name = '{paying_app.name}'")
        pairs = {
            "one player": (DropInLoad(server, admin, seats=1), TableLoad(server, admin, seats=1)),
            "three players": (DropInLoad(server, admin), TableLoad(server, admin)),
            "three users of an app, in its own currency": (DropInLoad(server, paying_app), TableLoad(server, app)),
        }
        for label, loads in pairs.items():
            drop_in, seated = seconds_a_move(loads, processes, turns)
            ratio = drop_in / seated
            print(f"{store}, {label}: {1000 * drop_in:.2f} ms a move, {ratio:.2f} times a seated one", flush=True)
            yield ratio
        require_sound_books(site)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=integer_argument(1, 200), default=50, help="default: %(default)s")
    turns = parser.parse_args().turns
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    ratios = list(compare("SQLite", "", turns))
    with settled_postgres() as postgres:
        ratios += compare("Postgres", postgres.url(), turns)
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
