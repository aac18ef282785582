"""What requests cost with ten times the hands, overflow copies and users of an app. Exits with 1 if one grows.

The times are processor time, with Postgres's, and the least of several turns. Needs Linux.
"""

import json
import logging
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import django
from django.db import connection, transaction

from benchmarks.big_ledger.__main__ import ask
from benchmarks.big_ledger.probe import Request
from scripts.postgres import Postgres
from tests.support.servers import ROOT, Site

HANDS, COPIES, USERS = 23_000, 2_000, 10_000  # in the small database
SCALES = (1, 10)
FLAT, LINEAR = 1.5, 15  # the highest ratios that count as such
TURNS = {FLAT: 12, LINEAR: 1}  # an export is long enough to be timed once


def fill(scale):
    """Play a little, and multiply its rows. Return the requests by label."""
    from accounts.integrations.services.apps import add_app
    from accounts.models import App, Player
    from tables.lobby.services.opening import open_table
    from tables.stats.services.grader import grade_rounds
    from tests.support import crowds
    from tests.support.callers import Caller, InProcess
    from tests.support.stored import real_table

    visitor = Caller(InProcess())
    player, first, second = (visitor.register() for _ in range(3))
    for table in ("vegas", "classic"):
        crowds.play_a_hand(player, f"/tables/{table}")
    open_table(name="Crowd", rules={"seats": 2})
    join = partial(Caller.post, path="/tables/crowd/join", overflow=True)
    for _ in range(4):
        join(visitor.register())
    app = Caller(visitor.transport, token=add_app("Chat")[1])
    App.objects.update(most_players=1_000_000)
    app.ok("PUT", "/app/players/first", {"groups": ["first"]})
    crowds.play_a_hand(app.acting_for("first"), real_table(app))
    grade_rounds()

    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET LOCAL session_replication_role = replica")  # skips foreign keys' checks
        last_player = Player.objects.latest("pk").pk
        crowds.add_users("first", range(1, USERS * scale))
        crowds.add_copies("crowd--2", range(1, COPIES * scale), player_id=f"{last_player} + n")
        crowds.add_hands("classic", range(1, HANDS * scale))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would

    def gets(caller, *paths):
        return {path: Request(partial(caller.get, path), FLAT) for path in paths}

    boards = (f"/leaderboard?group=room-7{more}" for more in ("", "&by=worth", "&period=day&tz=Asia/Kolkata"))
    return {
        **gets(player, "/me/hands", "/me/hands?table=vegas"),
        "/me/export": Request(lambda: list(player.send("GET", "/me/export").streaming_content), LINEAR),
        "an overflow join that opens a copy": Request(partial(join, first), FLAT),
        "an overflow join at the one copy with room": Request(partial(join, second), FLAT, partial(join, first)),
        "an app's new user": Request(partial(app.ok, "PUT", "/app/players/new", {"groups": ["room-7"]}), FLAT),
        "an app's user's deletion": Request(partial(app.ok, "DELETE", "/app/players/first"), FLAT),
        **gets(app, *boards, "/app/players?group=room-7"),
    }


def processor_seconds():
    """Of this process, and of the Postgres process that serves it."""
    if connection.vendor != "postgresql":
        return time.process_time()
    nanoseconds = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat").read_text().split()[0]
    return time.process_time() + int(nanoseconds) / 1e9


def probe(scale):
    """Fill one database and list the requests. Then time each one that is asked for, and undo it."""
    django.setup()
    logging.disable(logging.INFO)
    requests = fill(scale)
    print(json.dumps({label: request.target for label, request in requests.items()}), flush=True)
    for label in sys.stdin:
        with transaction.atomic():
            (request := requests[label.strip()]).prepare()
            started = processor_seconds()
            request.send()
            print(processor_seconds() - started, flush=True)
            transaction.set_rollback(True)


def compare(store, postgres_url):
    """Print a line for each request, and return whether all meet their targets."""
    with ExitStack() as stack:

        def new_site(copy_of=None):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            return stack.enter_context(Site(folder, postgres_url, copy_of=copy_of))

        def start_probe(scale):
            environment = new_site(original).environment | {"ALLOWED_HOSTS": "testserver"}
            command = [sys.executable, "-m", "benchmarks.growth", str(scale)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            return stack.enter_context(subprocess.Popen(command, cwd=ROOT, env=environment, **pipes))

        (original := new_site()).serve().kill()  # the first start makes the schema and the tables
        probes = list(map(start_probe, SCALES))
        targets, _ = (json.loads(each.stdout.readline()) for each in probes)
        print(f"{store:56} small ms  large ms   ratio")
        met = []
        for label, target in targets.items():
            turns = [[ask(each, label) for each in probes] for _ in range(TURNS[target])]
            small, large = (1000 * min(times) for times in zip(*turns, strict=True))
            met.append(large <= target * small)
            print(
                f"{label:56} {small:8.1f} {large:9.1f} {large / small:7.2f} {'' if met[-1] else 'MISSED'}", flush=True
            )
    return all(met)


def main():
    print(
        f"Small: {HANDS:,} hands of one player, {COPIES:,} copies and {USERS:,} users. Large: {SCALES[1]} times that."
    )
    on_sqlite = compare("SQLite", "")
    with Postgres(fsync="off", max_wal_size="4GB") as postgres:
        return 0 if compare("Postgres", postgres.url()) and on_sqlite else 1


if __name__ == "__main__":
    sys.exit(probe(int(sys.argv[1])) if sys.argv[1:] else main())
