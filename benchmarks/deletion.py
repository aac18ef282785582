"""How long a deleted player's name stays on record, beside many other tables. Exits with 1 if it misses its target."""

import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.support.load import require_sound_books, settled_postgres
from tests.support.servers import Site, eventually

TARGET_SECONDS = 5
OTHER_TABLES, PLAYERS = 500, 5
TABLES, ROUNDS = 3, 20  # of an ordinary player: at each shared table, and as many alone
REGULARS_ROUNDS = 1000


def send(player, path, **body):
    answer = player.send("POST", path, body, {"Idempotency-Key": str(uuid.uuid4())})
    assert answer.is_success, answer.text
    return answer.json()


def play(player, table, rounds):
    for _ in range(rounds):
        if send(player, f"{table}/bet", amount="0.10")["turn"]:
            send(player, f"{table}/stand")


def visit(player, table, rounds):
    send(player, f"{table}/join", buy_in=5)
    play(player, table, rounds)
    send(player, f"{table}/leave")


def seconds_to_erase(site, player):
    began = time.monotonic()
    player.ok("DELETE", "/me", {"confirm": player.name})
    pending = f"SELECT 1 FROM accounts_erasure WHERE CAST(names AS text) LIKE '%{player.name}%'"
    eventually(lambda: not site.query(pending), 120)
    return time.monotonic() - began


def measure(store, database_url):
    """A regular is deleted together with the ordinary players, and must not hold them up."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database_url) as site:
        server = site.serve(BLACKJACK_LOG_REQUESTS="off")
        admin, regular, stranger, *players = server.admin(), *(server.register() for _ in range(PLAYERS + 2))
        admin.patch("/tables/classic", rules={"min_bet": "0.10"})
        tables = [admin.open_table(practice=False, min_bet="0.10") for _ in range(OTHER_TABLES + TABLES)]
        for table in tables:
            visit(stranger, table, 1)
        play(regular, "/tables/@me", REGULARS_ROUNDS)
        for player in players:
            play(player, "/tables/@me", ROUNDS)
            for table in tables[:TABLES]:
                visit(player, table, ROUNDS)
        with ThreadPoolExecutor(PLAYERS + 1) as pool:
            longest, *ordinary = pool.map(lambda player: seconds_to_erase(site, player), [regular, *players])
        records = str([site.query(f"SELECT * FROM tables_{rows}") for rows in ("table", "event", "round", "hand")])
        assert not any(player.name in records for player in (regular, *players))
        require_sound_books(site)
    print(f"{store}: {min(ordinary):.1f} to {max(ordinary):.1f} s, and {longest:.1f} s for the regular")
    return max(ordinary)


if __name__ == "__main__":
    with settled_postgres() as postgres:
        seconds = measure("SQLite", ""), measure("Postgres", postgres.url())
    sys.exit(max(seconds) > TARGET_SECONDS)
