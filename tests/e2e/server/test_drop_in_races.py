"""Races for one bankroll across tables that bet straight from it, and races of a paid request with its copies."""

import random
import re
import time
from collections import Counter
from decimal import Decimal
from functools import partial

import pytest

from tests.e2e.server.test_races import codes, post, together

ME = "/tables/@me"
PLAY_SECONDS = 3
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def quiet_log(server):
    start = len(server.output)
    yield
    assert not re.findall(".*(?:deadlock|Traceback|leave_group).*", server.output[start:])


def app_with(server, setting):
    app = server.add_app()[0]
    server.site.query(f"UPDATE accounts_app SET {setting} WHERE name = '{app.name}'")
    return app


@pytest.fixture(scope="module")
def poor_app(server):
    return app_with(server, "starting_bankroll = 1500")


def test_three_bets_at_once_cannot_share_one_bankroll(poor_app):
    tables = [poor_app.open_table(practice=False, drop_in=True, seats=7) for _ in range(2)]
    for number in range(6):
        user = poor_app.acting_for(f"racer{number}")
        user.get(ME)
        responses = together(*(post(user, f"{table}/bet", {"amount": 10}) for table in (*tables, ME)))
        if not user.get(ME)["you"]["last_result"]:  # else a natural may have paid for a second bet
            assert codes(responses) == {"ok": 1, "insufficient_funds": 2}
            assert (user.get("/me")["bankroll"], user.get("/me")["in_play"]) == ("5.00", "10.00")


def test_players_who_cross_between_tables_never_overdraw_or_deadlock(server, poor_app):
    rules = {"practice": False, "drop_in": True, "seats": 2, "bet_seconds": 1, "insurance": True}
    tables = [*(poor_app.open_table(**rules) for _ in range(2)), ME]
    users = [poor_app.acting_for(f"crosser{number}") for number in range(3)]
    for user in users:
        user.get(ME)
    stop_at = time.monotonic() + PLAY_SECONDS

    def play(user, table):
        dice, seen = random.Random(user.user + table), Counter()
        while (playing := time.monotonic() < stop_at) or Decimal(user.get("/me")["in_play"]):
            view = user.get(table)
            action = dice.choice(view["you"]["actions"] or ["bet"])
            if action == "bet" and not playing:
                time.sleep(0.05)
                continue
            body = {"bet": {"amount": 10}, "insurance": {"take": True}}.get(action)
            response = user.send("POST", f"{table}/{action}", body)
            assert response.status_code in (200, 409), response.content
            seen[code := response.json().get("code", "ok")] += 1
            if code == "insufficient_funds":
                poor_app.post(f"/app/players/{user.user}/adjustments", amount=5, reason="Play on")
        return seen

    seen = together(*(partial(play, user, table) for user in users for table in tables))
    for number, user in enumerate(users):
        given = 15 + 5 * sum(each["insufficient_funds"] for each in seen[3 * number : 3 * number + 3])
        assert Decimal(user.get("/me")["bankroll"]) == given + Decimal(user.get("/me/stats")["net"])
    assert sum(seen, Counter())["insufficient_funds"]
    assert all(poor_app.get(table)["round"] for table in tables[:2])
    assert server.site.query("SELECT count(*) FROM accounts_transfer WHERE balance < 0") == [(0,)]


def test_copies_of_a_paid_request_and_its_cancellation_agree(server):
    app = app_with(server, "currency = 'own'")
    table, user, played = app.open_table(practice=False, drop_in=True), app.acting_for("ann"), []
    user.get(table)
    for number in range(24):
        key = f"message-{number}"
        bet = post(user, f"{table}/bet", {"amount": 10, "pay": 10}, key)

        def cancel(key=key, delay=number * 0.002):  # the delay lets either side win
            time.sleep(delay)
            return app.post("/app/players/ann/cancel-payment", key=key)["accepted"]

        *copies, accepted = together(bet, bet, cancel)
        assert copies[0].content == copies[1].content == bet().content
        assert (copies[0].status_code, copies[0].json().get("final")) == ((200, None) if accepted else (409, True))
        assert (user.get("/me")["in_play"], cancel(delay=0)) == ("10.00" if accepted else "0.00", accepted)
        if accepted:
            played.append(key)
            user.ok("DELETE", f"{table}/bet")
            if len(played) == 15:  # the number of take-backs between two deals is limited
                break
    copies = together(*[post(user, f"{table}/bet", {"amount": 10, "pay": 10}, "last")] * 4)
    assert (codes(copies), sum("Idempotent-Replayed" in each.headers for each in copies)) == ({"ok": 4}, 3)
    app.patch(table, status="paused")
    payouts = [each["data"] for each in app.get("/app/events")["results"] if each["type"] == "payout"]
    assert [(each["key"], each["amount"]) for each in payouts] == [(key, "10.00") for key in (*played, "last")]
