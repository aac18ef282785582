"""Requests at the same instant. On Postgres they meet in two workers, each with a clock, over real connections."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from decimal import Decimal

import httpx
import pytest

from tests.support.callers import Caller, sit_and_bet
from tests.support.forms import form_values
from tests.support.servers import ADMIN_PASSWORD, ON_POSTGRES, eventually
from tests.support.stored import table_id


@pytest.fixture(scope="module")
def admin(server):
    start = len(server.output)  # other tests share the server, and some of them provoke errors
    yield server.admin()
    assert not re.findall(".*(?:deadlock|Traceback).*", server.output[start:])


def together(*calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def post(caller, path, body=None, key=None):
    return lambda: caller.send("POST", path, body, {"Idempotency-Key": key} if key else None)


def codes(responses):
    return Counter(response.json().get("code", "ok") for response in responses)


def test_twenty_copies_of_a_request_have_one_effect(server, admin):
    player, table = server.register(), admin.open_table(practice=False)
    player.post(f"{table}/join")
    for key, path, body in (("a", f"{table}/top-up", {"amount": 7}), ("b", "/tables", {"name": "T", "practice": True})):
        responses = together(*[post(player, path, body, key)] * 20)
        assert (codes(responses), len({response.content for response in responses})) == ({"ok": 20}, 1)
        assert sum("Idempotent-Replayed" in response.headers for response in responses) == 19
    assert (player.get("/me")["bankroll"], len(player.all_of("/tables?practice=true"))) == ("893.00", 1)


def test_one_key_racing_to_ten_tables_counts_once(server, admin):
    player, tables = server.register(), [admin.open_table(practice=False) for _ in range(10)]
    responses = together(*(post(player, f"{table}/join", key="k") for table in tables))
    assert (codes(responses), player.get("/me")["in_play"]) == ({"ok": 1, "idempotency_mismatch": 9}, "100.00")


def test_a_move_against_its_deadline_and_two_clocks(server):
    def race(offset):
        player = server.register()
        table = player.open_table("5D 9S 6D 9H KD", turn_seconds=1)
        view = sit_and_bet(table, player)
        time.sleep(max(0, datetime.fromisoformat(view["deadline"]).timestamp() - time.time() + offset))
        response = player.send("POST", f"{table}/double", {"turn": view["turn"]["id"]})
        events = [event for event in player.get(f"{table}/events")["results"] if event["type"] in ("move", "timeout")]
        assert len(events) == 1
        assert events[0]["type"] == "move" or events[0]["at"] >= view["deadline"]
        return response.json().get("code", "ok"), events[0]["type"], player.get(table)["seats"][0]["stake"]

    results = together(*(lambda step=step: race(step / 30) for step in range(-4, 16)))
    assert set(results) <= {("ok", "move", "120.00"), ("stale_turn", "timeout", "90.00")}


def test_thirty_players_for_the_last_seat(server, admin):
    table, players = admin.open_table(practice=False, seats=2), [server.register() for _ in range(31)]
    players.pop().post(f"{table}/join")
    responses = together(*(post(player, f"{table}/join") for player in players))
    assert Counter(response.json()["you"]["queue_position"] for response in responses) == Counter([None, *range(1, 30)])
    assert Counter(player.get("/me")["bankroll"] for player in players) == {"900.00": 1, "1000.00": 29}


def test_one_bankroll_buying_in_at_ten_tables(server, admin):
    player, tables = server.register(), [admin.open_table(practice=False) for _ in range(10)]
    responses = together(*(post(player, f"{table}/join", {"buy_in": 300}) for table in tables))
    assert codes(responses) == {"ok": 3, "insufficient_funds": 7}
    assert [line["balance"] for line in player.all_of("/me/ledger")] == ["100.00", "400.00", "700.00", "1000.00"]


def test_cash_outs_and_promotions_that_cross_do_not_deadlock(server, admin):
    pair, tables = [server.register(), server.register()], [admin.open_table(practice=False, seats=1) for _ in range(8)]
    for number, table in enumerate(tables):
        for player in pair[:: 1 if number % 2 else -1]:
            player.post(f"{table}/join")
    responses = together(*(post(pair[1 - number % 2], f"{table}/leave") for number, table in enumerate(tables)))
    assert (codes(responses), [player.get("/me")["in_play"] for player in pair]) == ({"ok": 8}, ["400.00"] * 2)


def test_leaving_against_the_deal(server, admin):
    for _ in range(10):
        leaver, stayer, table = server.register(), server.register(), admin.open_table(practice=False)
        stayer.post(f"{table}/join")
        sit_and_bet(table, leaver)
        assert codes(together(post(leaver, f"{table}/leave"), post(stayer, f"{table}/bet", {"amount": 1}))) == {"ok": 2}
        stayer.post(f"{table}/leave")
        nets = [
            Decimal(hand["net"]) for hand in leaver.get(f"{table}/rounds/1")["hands"] if hand["player"] == leaver.name
        ]
        assert (Decimal(leaver.get("/me")["bankroll"]), leaver.get("/me")["in_play"]) == (1000 + sum(nets), "0.00")


def test_an_edit_in_the_admin_against_a_move(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as browser:
        login = form_values(browser.get("/admin/login/")) | {"username": "admin", "password": ADMIN_PASSWORD}
        browser.post("/admin/login/", data=login)
        for _ in range(5):
            player = server.register()
            table = player.open_table("2D 9S 3D 9H 4D")
            sit_and_bet(table, player)
            url = f"/admin/tables/table/{table_id(table)}/change/"
            form = form_values(browser.get(url)) | {"decks": "2"}
            edit, move = together(lambda url=url, form=form: browser.post(url, data=form), post(player, f"{table}/hit"))
            view = player.get(table)
            assert (edit.status_code, move.status_code) == (302, 200)
            assert (view["seats"][0]["hands"][0]["total"], view["pending_rules"]["decks"]) == (9, 2)


def test_a_lock_that_cannot_be_had_gives_busy(server):
    player = server.register()
    table = player.open_table()
    with server.site.connect() as connection:
        connection.execute("BEGIN")
        connection.execute(f"UPDATE tables_table SET name = name WHERE id = '{table_id(table)}'")
        response = post(player, f"{table}/join", key="k")()
        assert (response.status_code, response.json()["code"], response.headers["Retry-After"]) == (503, "busy", "1")
        assert player.get(table)["seats"] == []
        connection.execute("ROLLBACK")
    # On SQLite the lock stopped the heartbeat too, and changes are refused until its next beat.
    eventually(lambda: post(player, f"{table}/join", key="k")().status_code == 200)


def test_solo_rounds_against_buy_ins_never_overdraw(server, admin):
    tables = [admin.open_table(practice=False) for _ in range(3)]
    for _ in range(6):
        player = server.register()
        admin.post(f"/players/{player.name}/adjustments", amount=-900, reason="Short")
        bets = [post(player, "/tables/@me/bet", {"amount": 60})] * 3  # the first of them opens the table
        joins = [post(player, f"{table}/join", {"buy_in": 60}) for table in tables]
        assert set(codes(together(*bets, *joins))) <= {"ok", "insufficient_funds", "betting_closed"}
        me, net = player.get("/me"), Decimal(player.get("/me/stats")["net"])
        assert Decimal(me["bankroll"]) + Decimal(me["in_play"]) == 100 + net
        assert min(Decimal(line["balance"]) for line in player.all_of("/me/ledger")) >= 0


@pytest.mark.slow
def test_a_crowd_is_seated_at_the_fewest_tables(site):
    size, server = 500, site.serve("--workers", "2" if ON_POSTGRES else "1")
    with ThreadPoolExecutor(4) as threads:
        players = list(threads.map(lambda _: server.register(), range(size)))
    with httpx.Client(base_url=server.url, limits=httpx.Limits(), timeout=120, trust_env=False) as http:
        crowd = [Caller(http, token=player.token) for player in players]
        responses = together(*(post(player, "/tables/classic/join", {"overflow": True}) for player in crowd))
    assert codes(responses) == {"ok": size}
    seats = {(view["id"], view["you"]["seat"]) for view in map(httpx.Response.json, responses)}
    assert sorted(Counter(table for table, seat in seats if seat).values()) == [size % 7] + [7] * (size // 7)
    assert site.run("audit").returncode == 0


def test_bets_at_many_tables_cannot_pass_a_limit_together(server, admin):
    player, tables = server.register(), [admin.open_table(practice=False) for _ in range(8)]
    for table in tables:
        for each in (player, server.register()):  # who never bets, so that nothing is dealt
            each.post(f"{table}/join", buy_in=50)
    player.ok("PUT", "/me/limits", {"loss_per_day": 25})
    assert codes(together(*(post(player, f"{table}/bet", {"amount": 10}) for table in tables))) == {
        "ok": 2,
        "limit_reached": 6,
    }


@pytest.mark.postgres
def test_a_move_that_leaves_its_convoy_is_counted_and_logged_once(site):
    """A first bet opens the player's table, which takes a transaction."""
    server = site.serve(BLACKJACK_RATE_LIMITS="on", BLACKJACK_REQUESTS_PER_MINUTE="100")
    assert server.register().post("/tables/@me/bet", amount=10)["solo"]
    counted = site.query("SELECT sum(used) FROM core_ratecounter WHERE key ~ '^requests/[0-9]+$'")
    assert (server.output.count("/tables/@me/bet"), counted) == (1, [(1,)])
