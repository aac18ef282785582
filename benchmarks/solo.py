"""What a move at a player's own table costs, against one at a shared table. Exits with 1 if it misses its target."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.scale import UNLIMITED
from benchmarks.support.load import SoloLoad, TableLoad, drive, require_sound_books, settled_postgres
from tests.support.servers import Site

TARGET = 1.3
TURNS = 40


def compare(store, database_url):
    """The mean time of a move, one at a time, with the kinds of table taking turns on one server."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database_url) as site:
        server = site.serve(**UNLIMITED)
        admin = server.admin()
        admin.patch("/tables/classic", rules={"min_bet": "0.10"})
        loads = SoloLoad(server), TableLoad(server, admin, seats=1), TableLoad(server, admin, seats=3)
        turns = [[statistics.mean(drive([load], 0.4)) for load in loads] for _ in range(TURNS + 4)][4:]
        require_sound_books(site)
    alone, with_three = (statistics.median(turn[0] / turn[side] for turn in turns) for side in (1, 2))
    seconds = statistics.median(turn[0] for turn in turns)
    print(
        f"{store}: {1000 * seconds:.2f} ms a move at @me, which is {alone:.2f} times"
        f" one at a shared table with one player, and {with_three:.2f} times with three"
    )
    return alone


if __name__ == "__main__":
    with settled_postgres() as postgres:
        ratios = compare("SQLite", ""), compare("Postgres", postgres.url())
    sys.exit(max(ratios) > TARGET)
