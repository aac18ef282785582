"""Real servers that stop, stall and lose their database, and players who must not pay for it."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from scripts.postgres import Postgres, find_programs
from tests.support.callers import BASE, Caller, expect_problem, sit_and_bet
from tests.support.servers import ON_POSTGRES, Site, eventually
from tests.support.streams import open_stream

ELEVEN = "5D 7C 6D TC 9C"
DOUBLED = ["5D", "6D", "9C"]


def on_eleven(player, **rules):
    table = player.open_table(ELEVEN, **{"turn_seconds": 3} | rules)
    return table, sit_and_bet(table, player)


def insist(player, path, body):
    """As a client should: the same request with the same key, for as long as the service is busy."""
    while (response := player.send("POST", path, body, {"Idempotency-Key": path})).status_code == 503:
        assert response.headers["Retry-After"]
        time.sleep(0.2)
    return response.json()


def doubles(player, table, view):
    answer = insist(player, f"{table}/double", {"turn": view["turn"]["id"]})
    assert "seats" in answer, answer
    return answer["seats"][0]["hands"][0]["cards"] == DOUBLED


def is_ready(server):
    return server.http.get("/readyz").status_code == 200


@contextmanager
def frozen(*pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


@contextmanager
def holding(site, table):
    with site.connect() as holder:
        lock = f"BEGIN; SELECT FROM tables_table WHERE id = '{table.rpartition('/')[2]}' FOR UPDATE"
        holder.execute(lock if ON_POSTGRES else "BEGIN IMMEDIATE")
        yield


def test_a_stop_costs_no_turn_no_seat_and_no_place_in_the_queue(site):
    server = site.serve()
    player, seated, queued = (server.register() for _ in range(3))
    idlers, _ = on_eleven(player)
    table, before = on_eleven(player)
    full = seated.open_table(seats=1, idle_seconds=4)
    seated.post(f"{full}/join")
    queued.post(f"{full}/join")
    server.kill()
    clock = site.start("clock")  # by itself it takes no moves, so it may force none
    time.sleep(4.5)
    clock.wait_for("running")

    player = Caller(site.serve().http, token=player.token)
    after, lobby = player.get(table), player.get(full)
    assert (after["turn"], after["deadline"] > after["server_time"]) == (before["turn"], True)
    assert (len(lobby["seats"]), lobby["queue"]) == (1, [queued.name])
    assert doubles(player, table, before)
    eventually(lambda: player.get(idlers)["seats"][0]["last_action"] == "timeout")


def test_a_stream_hears_of_the_new_deadline_long_before_the_old_one(site):
    server = site.serve()
    player = server.register()
    table, before = on_eleven(player, turn_seconds=600)
    with open_stream(player, table, last_id=before["version"]) as frames:
        with frozen(server.popen.pid):
            time.sleep(1.5)
        name, _, event = next(frames)
    assert (name, event["turn"], event["deadline"] > before["deadline"]) == ("turn", before["turn"], True)


@pytest.mark.postgres
def test_the_loss_of_one_node_among_healthy_ones_is_no_outage(site):
    doomed, healthy = site.serve(), site.serve()
    outages, killed_at = "SELECT count(*) FROM core_outage WHERE began < {0} + 500 AND ended > {0} + 2500", time.time()
    doomed.kill()
    time.sleep(3)
    assert (is_ready(healthy), site.query(outages.format(int(1000 * killed_at)))) == (True, [(0,)])


def test_a_move_counts_from_its_arrival_and_its_wait_is_logged(site):
    server = site.serve("--no-clock")
    player = server.register()
    table, view = on_eleven(player, turn_seconds=1)
    with ThreadPoolExecutor() as pool, holding(site, table):
        ahead = pool.submit(player.send, "POST", f"{table}/top-up", {"amount": 1})
        time.sleep(0.1)
        move = pool.submit(doubles, player, table, view)
        time.sleep(1.5)
    assert (ahead.result().status_code, move.result()) == (200, True)
    (line,) = [json.loads(line) for line in server.output.splitlines() if "/double" in line]
    assert line["ms"] >= line["waited_ms"] > 1000
    assert 'blackjack_wait_seconds_count{lane="moves"}' in server.http.get("/metrics").text


@pytest.mark.postgres
def test_a_move_that_waits_in_one_process_is_not_timed_out_by_another(site):
    site.start("clock").wait_for("running")
    player = site.serve("--no-clock").register()
    table, view = on_eleven(player)
    time.sleep(1)
    with ThreadPoolExecutor() as pool, site.connect() as holder:
        holder.execute("BEGIN; LOCK TABLE accounts_token")  # holds up the move, and leaves its table free
        move = pool.submit(doubles, player, table, view)
        time.sleep(2.7)
    assert move.result()


def test_a_change_whose_caller_gave_up_does_not_land_later(site):
    server = site.serve()
    player = server.register()
    table, view = on_eleven(player, turn_seconds=600)
    with ThreadPoolExecutor() as pool, holding(site, table):
        ahead = pool.submit(insist, player, f"{table}/top-up", {"amount": 1})
        time.sleep(0.3)
        with pytest.raises(httpx.ReadTimeout):
            server.http.post(f"{BASE}{table}/stand", headers={"Authorization": f"Bearer {player.token}"}, timeout=1.5)
        time.sleep(0.3)
    assert "seats" in ahead.result()
    assert doubles(player, table, view)


@pytest.mark.postgres
def test_a_held_table_costs_its_player_nothing_and_the_others_nothing(site):
    server = site.serve()
    player = server.register()
    (held, view), (free, _) = on_eleven(player, turn_seconds=2), on_eleven(player, turn_seconds=2)
    with ThreadPoolExecutor(20) as pool, holding(site, held):
        answers = [pool.submit(player.send, "POST", f"{held}/double") for _ in range(20)]
        eventually(lambda: player.get(free)["seats"][0]["last_action"] == "timeout")
        assert {expect_problem(each.result(), "busy")["status"] for each in answers} == {503}
        time.sleep(1.5)
        assert eventually(lambda: is_ready(server), 2)
    assert doubles(player, held, view)


@pytest.mark.postgres
def test_a_node_that_goes_silent_in_a_move_gives_up_its_table(site):
    silent, healthy = site.serve("--no-clock"), site.serve()
    player = silent.register()
    table, view = on_eleven(player)
    waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    with ThreadPoolExecutor() as pool:
        with holding(site, table):
            first = pool.submit(player.send, "POST", f"{table}/hit")
            eventually(lambda: site.query(waiting))
            os.kill(silent.popen.pid, signal.SIGSTOP)
        with frozen(silent.popen.pid):
            assert doubles(Caller(healthy.http, token=player.token), table, view)
        expect_problem(first.result(), "busy")


@pytest.mark.postgres
def test_play_goes_on_after_the_database_was_read_only(site):
    server = site.serve()
    player = server.register()
    table, view = on_eleven(player)
    name = site.database_url.rpartition("/")[2]
    with site.connect() as operator:
        operator.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        others = f"pg_stat_activity WHERE datname = '{name}' AND pid <> pg_backend_pid()"
        operator.execute(f"SELECT pg_terminate_backend(pid) FROM {others}")
        eventually(lambda: not is_ready(server))
        time.sleep(3)
        expect_problem(player.send("POST", f"{table}/double"), "busy")
        assert not is_ready(server)
        operator.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    assert doubles(player, table, view)
    eventually(lambda: is_ready(server))


@pytest.mark.postgres
@pytest.mark.skipif(find_programs() is None, reason="needs Postgres's programs, to run one of its own")
@pytest.mark.slow
def test_with_postgres_frozen_a_move_gets_busy_and_the_server_still_stops(tmp_path):
    with Postgres() as postgres, Site(tmp_path, postgres.url()) as site:
        server = site.serve()
        player = server.register()
        table, _ = on_eleven(player)
        with site.connect() as connection:
            postmaster = int(connection.execute("SELECT pg_read_file('postmaster.pid')").fetchone()[0].split()[0])
            backends = connection.execute("SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()").fetchall()
        with frozen(postmaster, *(pid for (pid,) in backends)):
            expect_problem(player.send("POST", f"{table}/double"), "busy")
            assert not is_ready(server)
            server.popen.terminate()
            assert server.popen.wait(20) in (0, -signal.SIGTERM)
