import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

import pytest

from tests.e2e.server.test_races import codes, post, together
from tests.support.callers import sit_and_bet
from tests.support.receiver import Receiver
from tests.support.servers import eventually
from tests.support.streams import open_stream


@pytest.fixture(scope="module")
def app(server):
    return server.add_app()[0]


def play_alone(user, rounds=1):
    for _ in range(rounds):
        if user.post("/tables/@me/bet", amount=1)["turn"]:
            user.post("/tables/@me/stand")


def test_the_command_works_before_the_first_start_and_names_what_is_wrong(empty_site):
    assert list(json.loads(empty_site.run("app", "add", " Bot ").stdout)) == ["name", "key", "webhook_secret"]
    for arguments, cause in (
        (["bot"], "already an app"),
        (["Two", "--webhook", "example.org"], "http://"),
        ([""], "name"),
    ):
        refused = empty_site.run("app", "add", *arguments)
        assert (refused.returncode, refused.stdout, cause in refused.stderr, refused.stderr.count("\n")) == (
            1,
            "",
            True,
            1,
        )


def test_first_requests_that_race_make_one_player_and_one_reward(app):
    reward = post(app, "/app/players/racer/adjustments", {"amount": 5, "reason": "Daily"}, "today")
    answers = together(*[reward] * 6, *[lambda: app.acting_for("racer").send("GET", "/tables/@me")] * 6)
    assert codes(answers) == {"ok": 12}
    assert [line["amount"] for line in app.acting_for("racer").all_of("/me/ledger")] == ["5.00", "1000.00"]


@pytest.mark.parametrize("user", ["team/tokens", "ends/", "100%2F?#", "<@U1|x> \\"])
def test_any_external_id_fits_in_a_path(app, user):
    assert (
        app.ok("PUT", f"/app/players/{quote(user, safe='')}")["username"] == app.acting_for(user).get("/me")["username"]
    )


def test_puts_that_race_make_one_table(app):
    answers = together(*[lambda: app.send("PUT", "/app/tables/guild%2Flobby", {"name": "Lobby"})] * 8)
    assert Counter(each.status_code for each in answers) == {201: 1, 200: 7}
    assert {(each.json()["id"], each.json()["external_id"]) for each in answers} == {
        (app.all_of("/tables")[0]["id"], "guild/lobby")
    }


def test_transfers_that_cross_with_new_users_and_adjustments_lose_no_chip(server):
    app, _ = server.add_app()
    calls = []
    for number in range(6):
        for sender, receiver in (("a", "b"), ("b", "a"), (f"new{number}", "a"), ("b", f"new{number}")):
            body = {"from": sender, "to": receiver, "amount": 10, "reason": "A gift"}
            calls.append(partial(app.send, "POST", "/app/transfers", body))
        calls.append(partial(app.send, "POST", "/app/players/a/adjustments", {"amount": 1, "reason": "A prize"}))
    assert codes(together(*calls)) == {"ok": 30}
    held = {each["external_id"]: each["bankroll"] for each in app.all_of("/app/players")}
    assert held == {"a": "1066.00", "b": "940.00"} | {f"new{number}": "1000.00" for number in range(6)}
    body = {"from": "b", "to": "a", "amount": 300, "reason": "A gift"}
    answers = together(*[partial(app.send, "POST", "/app/transfers", body)] * 6)
    assert codes(answers) == {"ok": 3, "insufficient_funds": 3}


def test_readers_who_follow_last_get_every_round_once_while_many_play(server):
    app, _ = server.add_app()

    def read():
        rounds, after = [], 0
        while len(rounds) < 60:
            page = app.get(f"/app/events?after={after}&wait=20")
            assert page["results"]
            after = page["last"]
            rounds += [
                (each["id"], each["data"]["table"]) for each in page["results"] if each["type"] == "round.settled"
            ]
        return rounds

    first, second, *_ = together(read, read, *(lambda n=n: play_alone(app.acting_for(f"u{n}"), 10) for n in range(6)))
    assert first == second == sorted(set(first))
    assert list(Counter(table for _, table in first).values()) == [10] * 6


def test_turns_are_listed_as_soon_as_there_is_one(server):
    player, other = server.register(), server.register()
    idle, busy = player.open_table(), other.open_table("KS QS 9C KH QH 9D")
    player.post(f"{idle}/join")

    def turns(query=""):
        return [(f"/tables/{view['id']}", view["phase"]) for view in player.get(f"/me/turns?{query}")["results"]]

    assert (turns("wait=0.2"), turns("bets=true")) == ([], [(idle, "betting")])
    sit_and_bet(busy, other, player)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(turns, "wait=30")
        time.sleep(0.3)
        other.post(f"{busy}/top-up", amount=1)
        time.sleep(1.2)  # past the next poll, which finds news that is no turn
        assert not waiting.done()
        other.post(f"{busy}/stand")
        assert waiting.result(20) == [(busy, "playing")]
    player.post(f"{busy}/stand")
    other.post(f"{busy}/bet", amount=1)
    assert turns() == [(busy, "betting")]


def test_streams_end_when_their_app_is_disabled(server):
    app, _ = server.add_app()
    table = app.open_table(practice=False)
    with open_stream(app, table) as own, open_stream(app.acting_for("one"), table) as users:
        server.site.query(f"UPDATE accounts_app SET is_active = false WHERE name = '{app.name}'")
        assert [[name for name, _, _ in frames] for frames in (own, users)] == [["snapshot"]] * 2


def test_webhooks_outlast_a_restart(site):
    with Receiver(503) as receiver:
        server = site.serve()
        app, secret = server.add_app("--webhook", receiver.url)
        play_alone(app.acting_for("one"))
        events = app.get("/app/events")["results"]
        eventually(lambda: len(site.query("SELECT 1 FROM accounts_appevent WHERE attempts > 0")) == len(events))
        server.kill()
        receiver.status = 204
        site.serve()
        eventually(lambda: receiver.events(secret) == events, 40)
