"""What one refresh of the browser's lobby costs with 20 copies and with 2,000. Exits with 1 if it grows with them."""

import copy
import os
import statistics
import subprocess
import sys
import tempfile
import time

import django

from benchmarks.scale import UNLIMITED
from scripts.postgres import Postgres

TARGET = 1.2
FEW, MANY = 20, 2000
TURNS = 200
REFRESH = ("/tables?copies=false&limit=200", "/tables?mine=true&limit=200")


def add_copies(count):
    """Clone the row of a real copy and its seat, since thousands of joins would take minutes."""
    from tables.models import Seat, Table

    table, seat = Table.objects.get(pk="classic--2"), Seat.objects.get(table="classic--2")
    tables, seats = [], []
    for number in range(Table.objects.filter(original="classic").count(), count):
        tables.append(copy.copy(table))
        tables[-1].pk = f"classic--{number + 2}"
        seats.append(Seat(table=tables[-1], number=1, player_id=seat.player_id, name=seat.name, stake=0, bet=0))
    Table.objects.bulk_create(tables, 100)
    Seat.objects.bulk_create(seats, 100)


def cost(player):
    """Return a refresh's bytes and queries, and its median time in reads of one table, taken in turn with it."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    def seconds(*paths):
        began = time.perf_counter()
        for path in paths:
            player.send("GET", path)
        return time.perf_counter() - began

    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would
    with CaptureQueriesContext(connection) as queries:
        size = sum(len(player.send("GET", path).content) for path in REFRESH)
    count = len(queries)
    return size, count, statistics.median(seconds(*REFRESH) / seconds("/tables/classic") for _ in range(TURNS))


def measure(store):
    from django.core.management import call_command

    from tables.lobby.services.opening import open_table
    from tests.support.callers import Caller, InProcess

    call_command("migrate", verbosity=0)
    open_table(name="Classic", rules={"seats": 1})
    player, other = (Caller(InProcess()).register(name) for name in ("one", "two"))
    for each in (player, other):
        each.post("/tables/classic/join", overflow=True)
    costs = []
    for count in (FEW, MANY):
        add_copies(count)
        costs.append(cost(player))
        print("{}, {} copies: {} bytes, {} queries, {:.2f} times a read of one table".format(store, count, *costs[-1]))
    return max(many / few for few, many in zip(*costs, strict=True))


def measure_in_own_process(store, database_url):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"BLACKJACK_DATA_DIR": folder, "DATABASE_URL": database_url, "BLACKJACK_LOG_REQUESTS": "off"}
        settings |= {"DJANGO_SETTINGS_MODULE": "blackjack_api.settings", "ALLOWED_HOSTS": "testserver", **UNLIMITED}
        return subprocess.run([sys.executable, "-m", "benchmarks.lobby", store], env=os.environ | settings).returncode


if __name__ == "__main__":
    if sys.argv[1:]:
        django.setup()
        sys.exit(measure(sys.argv[1]) > TARGET)
    with Postgres() as postgres:
        sys.exit(max(measure_in_own_process("SQLite", ""), measure_in_own_process("Postgres", postgres.url())))
