"""Whether the service stays flat as it grows. Name the parts to run, or none for all. Memory is read on Linux."""

import operator
import re
import resource
import socket
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.support.load import PRODUCTION, drive, mixed_loads, require_sound_books, settled_postgres, table_loads
from benchmarks.support.relay import relayed
from benchmarks.throughput import compare as compare_rates
from benchmarks.throughput import moves_per_second
from tests.support.servers import Site, eventually

UNLIMITED = PRODUCTION | {"BLACKJACK_REQUESTS_PER_MINUTE": "1000000", "BLACKJACK_STREAMS_PER_CALLER": "10000"}

# Rows of the right shape at the very tables and players that are measured. They do not add up, so no audit follows.
# The rounds count as graded, or the grader's backlog would be measured instead.
HISTORY = """
SET session_replication_role = replica;
CREATE TEMPORARY VIEW past AS
SELECT table_id, number AS seat, player_id, name, -n AS round, now() - n * interval '1 minute' AS at
FROM generate_series(1, 1000000 / (SELECT count(*) FROM tables_seat) + 1) n, tables_seat;
INSERT INTO tables_hand
    (table_id, round, seat, kind, "index", player_id, name, practice, dealt_at, cards, bet, status, outcome, net)
SELECT table_id, round, seat, 'hand', 0, player_id, name, false, at, 'KD 9S', 10, 'stood', 'win', 10 FROM past;
INSERT INTO tables_bet (table_id, round, seat, player_id, kind, amount, at)
SELECT table_id, round, seat, player_id, 'opening', 10, at FROM past;
INSERT INTO accounts_transfer (at, kind, source_id, target_id, amount, "table", reference, reason)
SELECT at, 'hand', 'mint', 'chips:' || table_id || ':' || player_id, 10, table_id,
    concat_ws('/', table_id, round, seat), '' FROM past;
INSERT INTO tables_round (table_id, number, rules, dealt_at, settled_at, void, dealer_cards, log, stage)
SELECT table_id, round, '{}', at, at, false, 'TH 8C', '[]', 2 FROM past WHERE seat = 1;
INSERT INTO tables_event (table_id, number, at, data)
SELECT table_id, 3 * round - seat, 4e12, '{"type": "leaving", "seat": 1}' FROM past;
"""
# So many copies of the tables in play, of every kind, each with any deadline ahead.
MORE_TABLES = """
INSERT INTO tables_table (id, variant, practice, listed, private, solo, owner_id, app_id, original, created_at, state,
    name, status, version, wake_at, changed_at, events_since)
SELECT 'copy-' || id || n, variant, practice, listed, private, solo, owner_id, app_id, original, created_at, state,
    name, status, version, wake_at, changed_at, NULL
FROM tables_table, generate_series(1, {} / 4) n WHERE solo OR id IN (SELECT table_id FROM tables_seat)
"""


@contextmanager
def serving(postgres, *arguments):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres.url()) as site:
        yield site.serve(*arguments, **UNLIMITED)


def resident_kib(server):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.popen.pid}/status").read_text())[1])


def compare(postgres, label, small_sql, large_sql):
    """The mean time of a move, one at a time, on two databases that take turns."""
    with serving(postgres) as small, serving(postgres) as large:
        sides = [mixed_loads(server, 4) for server in (small, large)]
        for server, sql in ((small, small_sql), (large, large_sql)):
            for statement in (sql, "VACUUM ANALYZE", "CHECKPOINT"):
                server.site.query(statement)
        turns = [[statistics.mean(drive([loads[turn % 4]], 0.4)) for loads in sides] for turn in range(44)][4:]
    ratio, time_small = statistics.median(b / a for a, b in turns), statistics.median(a for a, _ in turns)
    print(f"{label}: {ratio:.2f} times ({1000 * time_small:.2f} ms a move in the smaller)")


def history(postgres):
    compare(postgres, "A million hands against none", "SELECT 1", HISTORY)


def tables(postgres):
    compare(postgres, "100,000 tables against 100", MORE_TABLES.format(100), MORE_TABLES.format(100_000))


def deadlines(postgres, count=1000):
    with serving(postgres, "--workers", "2") as server:
        admin = server.admin()

        def deal(_):
            player, table = server.register(), admin.open_table(practice=False)
            view = player.post(f"{table}/join")
            while not view["turn"]:
                view = player.post(f"{table}/bet", amount=1)

        with ThreadPoolExecutor(4) as threads:
            list(threads.map(deal, range(count)))
        # Dealing takes longer than ten seconds, so the deadlines are brought together afterwards.
        server.site.query("""
            CREATE TABLE planned AS
            SELECT id, (date_part('epoch', now()) * 1000 + 2000 + random() * 10000)::bigint AS due
            FROM tables_table WHERE state -> 'turn' <> 'null';
            UPDATE tables_table t SET state = jsonb_set(state, '{deadline}', to_jsonb(due)),
                wake_at = to_timestamp(due / 1000.0)
            FROM planned WHERE planned.id = t.id""")
        time.sleep(12)
        lags = "SELECT at - due FROM planned JOIN tables_event ON table_id = id WHERE data ->> 'type' = 'timeout'"
        eventually(lambda: len(server.site.query(lags)) == count, 60)
        late = sorted(lag for (lag,) in server.site.query(lags))
        require_sound_books(server.site)
    share = sum(lag <= 500 for lag in late) / count
    print(f"{count} deadlines in ten seconds: {share:.1%} within half a second; p99 {late[count * 99 // 100]} ms")


def streams(postgres, count=2000):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with serving(postgres) as server, ExitStack() as stack:
        loads = table_loads(server, 20)
        drive(loads, 1)
        before = resident_kib(server)
        for number in range(count):
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(server.url).port)))
            stream.sendall(f"GET /api/v1{loads[number % 20].table}/stream HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert b" 200 " in stream.recv(100)
        drive(loads, 3)
        print(f"{count} open streams: {(resident_kib(server) - before) / count:.1f} KiB each")


def memory(postgres, moves=100_000):
    with serving(postgres) as server:
        loads, made, readings = mixed_loads(server, 32), 0, {}
        while made < moves:
            made += len(drive(loads, 2))
            readings.setdefault(made * 5 // moves, f"{resident_kib(server) / 1024:.1f} MiB at {made}")
        require_sound_books(server.site)
    print(f"A worker's memory by moves: {', '.join(readings.values())}")


def burst(postgres, count=32):
    with serving(postgres, "--workers", "2") as server:
        children = Path(f"/proc/{server.popen.pid}/task/{server.popen.pid}/children").read_text().split()
        address, most = ("127.0.0.1", urlsplit(server.url).port), []

        def open_files():
            time.sleep(0.3)
            return [len(list(Path(f"/proc/{child}/fd").iterdir())) for child in children]

        time.sleep(5)  # until both workers are up
        for _ in range(21):
            before = open_files()
            with ExitStack() as stack:
                for _ in range(count):
                    stack.enter_context(socket.create_connection(address))
                most.append(max(map(operator.sub, open_files(), before)))
    print(f"Of {count} connections at once, the busier worker takes {statistics.median(most)}, and at most {max(most)}")


def nodes(postgres):
    """Each node has one worker, and each table stays with one node."""
    with serving(postgres) as first:
        second = first.site.serve(**UNLIMITED)
        sides = mixed_loads(first, 32), mixed_loads(first, 16) + mixed_loads(second, 16)
        turns = [[moves_per_second(loads, 2) for loads in reversed(sides)] for _ in range(12)][2:]
        require_sound_books(first.site)
    print(f"Two nodes against one: {compare_rates(*zip(*turns, strict=True))}")


def distance(postgres):
    """Both servers reach Postgres through a relay, so only the delay differs."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres.url()) as site, ExitStack() as stack:
        urls = [stack.enter_context(relayed(site.database_url, delay)) for delay in (0.001, 0)]
        sides = [mixed_loads(site.serve(DATABASE_URL=url, **UNLIMITED), 16) for url in urls]
        times = [[statistics.mean(drive([loads[turn % 4]], 0.4)) for loads in sides] for turn in range(28)][4:]
        rates = [[moves_per_second(loads, 2) for loads in sides] for _ in range(7)][1:]
    far, near = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    print(f"With 1 ms more for each trip, a move takes {far / near:.2f} times: {far:.1f} against {near:.1f} ms")
    print(f"A worker's moves at that distance: {compare_rates(*zip(*rates, strict=True))}")


PARTS = {part.__name__: part for part in (history, tables, deadlines, streams, memory, burst, nodes, distance)}

if __name__ == "__main__":
    with settled_postgres() as own_postgres:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](own_postgres)
