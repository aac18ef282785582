"""What a move at a drop-in table costs in processor time, against a seated one. Exits with 1 if it misses its target.

The time is that of the server and Postgres together. Bets count as moves. Needs Linux.
"""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.scale import UNLIMITED
from benchmarks.support.load import DropInLoad, TableLoad, add_app, require_sound_books, settled_postgres
from benchmarks.support.processor import processes_of, seconds_a_move
from blackjack_api.cli.arguments import integer_argument
from tests.support.servers import Site

TARGET = 1.3


def compare(store, database_url, turns):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database_url) as site:
        server = site.serve(**UNLIMITED)
        processes = processes_of(server)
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
