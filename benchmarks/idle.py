"""What two workers ask of the database, and write to the disk, while nobody plays. Exits with 1 if it misses a target.

The service has finished tables, solo players who walked away in mid-hand, an app with a webhook, and open streams.
A proxy checks /readyz every second. SQLite has one worker. Needs Linux.
"""

import argparse
import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psycopg
from psycopg.conninfo import conninfo_to_dict

from scripts.postgres import Postgres, children_of
from tests.support.callers import Caller, sit_and_bet
from tests.support.receiver import Receiver
from tests.support.servers import Site
from tests.support.streams import open_stream

MAX_QUERIES, MAX_MEGABYTES = 10, 100
CHECKPOINT_SECONDS = 300  # Postgres's default
SETTLE_SECONDS = 20
ME = "/tables/@me"


def leave_behind(server, stack):
    """Play a little, and leave hands unfinished and streams open."""
    receiver = stack.enter_context(Receiver())
    server.add_app("--webhook", receiver.url)
    for _ in range(3):
        player = server.register()
        sit_and_bet(table := player.open_table("KD 9S QD 9H"), player)
        player.post(f"{table}/stand")
        player.post(f"{table}/leave")
        while not player.post(f"{ME}/bet", amount=10)["turn"]:
            pass
        for watched in (ME, "/tables/classic"):
            client = stack.enter_context(httpx.Client(base_url=server.url, trust_env=False))
            stack.enter_context(open_stream(Caller(client, token=player.token), watched))


def check_readiness(server, stop):
    while not stop.wait(1):
        server.http.get("/readyz", headers={"Connection": "close"})


def bytes_written(parent, counter="wchar"):
    """What a process and its children, ended ones too, have passed to `write`. Postgres uses `send` for its sockets.

    The counter `write_bytes` leaves out sockets, but counts a small write as a whole piece of the kernel's cache, which
    may be megabytes.
    """
    total = 0
    for pid in (parent, *children_of(parent)):
        with suppress(OSError):
            counts = dict(line.split(": ") for line in Path(f"/proc/{pid}/io").read_text().splitlines())
            total += int(counts[counter])
    return total


def as_owner_of(pid, call):
    """Only a process's owner may read its counts, and under root, Postgres runs as another user."""
    if os.geteuid():
        return call(pid)
    owner, (reader, writer) = Path(f"/proc/{pid}").stat(), os.pipe()
    if not (child := os.fork()):
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)
        os.write(writer, str(call(pid)).encode())
        os._exit(0)
    os.waitpid(child, 0)
    return int(os.read(reader, 32))


def finish_housekeeping(site):
    """Do what a new Postgres does only once. The last connection rewrites its file of cached catalogs."""
    for name in ("template1", "postgres", conninfo_to_dict(site.database_url)["dbname"]):
        for statement in ("ANALYZE", "VACUUM ANALYZE pg_class", "VACUUM", "SELECT"):
            with psycopg.connect(site.database_url, dbname=name, autocommit=True) as database:
                database.execute(statement)


def measure_postgres(site, server, seconds):
    """Statements include BEGIN and COMMIT. The time ends with a checkpoint, which counts as one in five minutes."""
    with site.connect() as database:
        database.execute("CREATE EXTENSION pg_stat_statements")
        (folder,) = database.execute("SHOW data_directory").fetchone()
        postmaster = int(Path(folder, "postmaster.pid").read_text().split()[0])
        time.sleep(SETTLE_SECONDS)
        finish_housekeeping(site)
        database.execute("CHECKPOINT")
        database.execute("SELECT pg_stat_statements_reset()")
        (start,) = database.execute("SELECT pg_current_wal_lsn()::text").fetchone()
        before = as_owner_of(postmaster, bytes_written)
        time.sleep(seconds)
        calls = database.execute("SELECT calls, query FROM pg_stat_statements ORDER BY calls DESC").fetchall()
        running = as_owner_of(postmaster, bytes_written) - before
        database.execute("CHECKPOINT")
        checkpoint = as_owner_of(postmaster, bytes_written) - before - running
        (log,) = database.execute("SELECT pg_current_wal_lsn() - %s::pg_lsn", [start]).fetchone()
    queries = sum(count for count, _ in calls) / seconds
    megabytes = 86_400 * (running / seconds + checkpoint / CHECKPOINT_SECONDS) / 1e6
    print(f"Postgres: {queries:.1f} queries a second, and {megabytes:.0f} MB written a day")
    print(f"  its log grows by {86_400 * int(log) / seconds / 1e6:.1f} MB a day; the most frequent statements are:")
    for count, query in calls[:6]:
        print(f"  {count / seconds:5.2f}  {' '.join(query.split())[:100]}")
    return queries < MAX_QUERIES and 0 < megabytes < MAX_MEGABYTES


def measure_sqlite(site, server, seconds):
    time.sleep(SETTLE_SECONDS)
    before = bytes_written(server.popen.pid, "write_bytes")
    time.sleep(seconds)
    megabytes = 86_400 * (bytes_written(server.popen.pid, "write_bytes") - before) / seconds / 1e6
    print(f"SQLite: {megabytes:.0f} MB written a day")
    return 0 < megabytes < MAX_MEGABYTES


def run(database, seconds):
    with ExitStack() as stack:
        url = ""
        if database == "postgres":
            url = stack.enter_context(Postgres(shared_preload_libraries="pg_stat_statements")).url()
        site = stack.enter_context(Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), url))
        server = site.serve("--workers", "2" if url else "1", BLACKJACK_LOG_REQUESTS="off")
        leave_behind(server, stack)
        stack.callback((stop := threading.Event()).set)
        threading.Thread(target=check_readiness, args=[server, stop], daemon=True).start()
        return (measure_postgres if url else measure_sqlite)(site, server, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=CHECKPOINT_SECONDS - 60, help="best in whole minutes")
    parser.add_argument("--database", choices=["postgres", "sqlite"], help="only this one")
    options = parser.parse_args()
    results = [
        run(each, options.seconds) for each in ([options.database] if options.database else ["postgres", "sqlite"])
    ]
    sys.exit(not all(results))
