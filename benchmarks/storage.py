"""What is stored for each hand at a player's own table, by database table and with its indexes, on both databases.

Each request has an idempotency key. A hand is one round: a bet, and hits up to 17.
"""

import argparse
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

import uvloop

from benchmarks.support.load import SoloLoad, require_sound_books
from blackjack_api.cli.arguments import integer_argument
from scripts.postgres import Postgres
from tests.support.servers import Site, eventually

PLAYERS = 4
WARM_UP_HANDS = 50  # for each player, so that every table and index has its first pages
SMALLEST_LINE = 20  # bytes a hand; smaller tables are summed in one line

_SIZES_ON_SQLITE = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name"
_SIZES_ON_POSTGRES = """
    SELECT relname, pg_total_relation_size(relid) - pg_relation_size(relid, 'fsm') - pg_relation_size(relid, 'vm')
    FROM pg_stat_user_tables
"""  # without the two maps that autovacuum adds whenever it comes by
_UNGRADED = "SELECT 1 FROM tables_round WHERE stage < 2 AND settled_at IS NOT NULL"
# What the scheduled jobs do to each of these tables once its rows are old enough.
_EXPIRY = {
    "tables_event": ["DELETE FROM tables_event"],
    "core_idempotencyrecord": [
        "DELETE FROM core_idempotencyrecord WHERE NOT permanent",
        "UPDATE core_idempotencyrecord SET body = '', created_at = NULL, size = NULL, subtotal = NULL,"
        " subject = NULL, version = NULL",
    ],
}


async def play(loads, hands):
    for _ in range(hands):
        for load in loads:
            await load.move()
            while load.view["phase"] != "betting":
                await load.move()
    for load in loads:
        load.line.close()


def sizes(site):
    """Return each table's bytes. The database is compacted first, so that they do not depend on when it last was."""
    eventually(lambda: not site.query(_UNGRADED), 120)
    site.query("VACUUM FULL" if site.database_url else "VACUUM")
    return Counter(dict(site.query(_SIZES_ON_POSTGRES if site.database_url else _SIZES_ON_SQLITE)))


def sizes_after_expiry(site):
    for statement in (statement for statements in _EXPIRY.values() for statement in statements):
        site.query(statement)
    return sizes(site)


def measure(database_url, hands, checkout):
    """Return the bytes that each hand adds to each table: at first, and for ever."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database_url) as site:
        site.environment |= {"PYTHONPATH": str(checkout.resolve())} if checkout else {}
        server = site.serve(BLACKJACK_LOG_REQUESTS="off")
        server.admin().patch("/tables/classic", rules={"min_bet": "0.10"})
        loads = [SoloLoad(server) for _ in range(PLAYERS)]
        uvloop.run(play(loads, WARM_UP_HANDS))
        before = sizes_after_expiry(site)
        uvloop.run(play(loads, hands // PLAYERS))
        grown = sizes(site) - before, sizes_after_expiry(site) - before
        require_sound_books(site)
    return [Counter({table: size / (hands - hands % PLAYERS) for table, size in each.items()}) for each in grown]


def report(title, at_first, for_ever):
    print(f"{title:<40}{'at first':>10}{'for ever':>10}")
    large = [table for table, size in at_first.most_common() if size >= SMALLEST_LINE]
    lines = {table: [table] for table in large} | {"others": at_first.keys() - large, "in all": at_first.keys()}
    for label, tables in lines.items():
        print(f"  {label:<38}", *(f"{sum(each[table] for table in tables):9.0f}" for each in (at_first, for_ever)))


def compare(store, database_url, options):
    ours = measure(database_url, options.hands, None)
    report(f"{store}, bytes a hand", *ours)
    if options.baseline:
        theirs = measure(database_url, options.hands, options.baseline)
        report(f"{store}, the baseline", *theirs)
        at_first, for_ever = (one.total() / other.total() for one, other in zip(ours, theirs, strict=True))
        print(f"{store}: {at_first:.2f} of the baseline's bytes at first, and {for_ever:.2f} for ever", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=integer_argument(100, 20_000), default=600, help="default: %(default)s")
    parser.add_argument("--baseline", type=Path, metavar="FOLDER", help="another checkout to compare with")
    options = parser.parse_args()
    if options.baseline and not (options.baseline / "blackjack_api").is_dir():
        parser.error(f"{options.baseline} is not a checkout of this project.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its processes are cleared away
    compare("SQLite", "", options)
    with Postgres(fsync="off") as postgres:
        compare("Postgres", postgres.url(), options)


if __name__ == "__main__":
    main()
