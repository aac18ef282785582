"""A key that moved money in or out of a bankroll holds for good."""

import time
from datetime import timedelta

import pytest
from django.db.models import F

from accounts.models import Player, Transfer
from blackjack_api.core.models import IdempotencyRecord
from tables.players.services.erasure import erase_names
from tests.support.callers import expect_problem, sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.jobs import tidy_up
from tests.support.operators import player_page
from tests.support.stored import real_table, stack_cards

CREDIT = {"amount": 25, "reason": "Daily"}


def keyed(caller, path, body=None, key="daily one", method="POST"):
    return caller.send(method, path, body, {"Idempotency-Key": key})


def let_a_day_pass():
    IdempotencyRecord.objects.update(created_at=F("created_at") - timedelta(hours=25))
    while tidy_up():
        pass


def delete_user(app):
    app.ok("DELETE", "/app/players/one")
    while erase_names():
        pass


def books():
    return Player.objects.count(), Transfer.objects.count()


@pytest.mark.parametrize("by", ["app", "staff"])
def test_a_credit_is_paid_once_and_a_late_repeat_has_the_present_bankroll(request, player, by):
    caller = request.getfixturevalue(by)
    path = "/app/players/one/adjustments" if by == "app" else "/players/first/adjustments"
    first = keyed(caller, path, CREDIT).json()
    let_a_day_pass()
    caller.post(path, amount=1, reason="Another")
    again = keyed(caller, path, CREDIT)
    assert (again.status_code, again.headers["Idempotent-Replayed"]) == (201, "true")
    assert again.json() == first | {"bankroll": "1026.00"}
    expect_problem(keyed(caller, path, CREDIT | {"amount": 26}), "idempotency_mismatch")
    kept = IdempotencyRecord.objects.values_list("body", "subject", "created_at", "key").get()
    assert (kept[:3], "one" in kept[3]) == (("", None, None), False)


def test_a_refill_is_not_paid_again_on_another_day(staff, player, monkeypatch):
    def go_broke():
        staff.post("/players/first/adjustments", amount=f"-{player.get('/me')['bankroll']}", reason="Lost")

    go_broke()
    assert keyed(player, "/me/refill").status_code == 200
    go_broke()
    let_a_day_pass()
    tomorrow = Transfer.objects.latest("pk").at + timedelta(days=1)
    monkeypatch.setattr("django.utils.timezone.now", lambda: tomorrow)
    assert "was carried out" in expect_problem(keyed(player, "/me/refill"), "limit_reached")["detail"]
    assert keyed(player, "/me/refill", key="new").status_code == 200


def test_the_admins_form_pays_once_however_late_it_is_sent_again(operator, player, monkeypatch):
    page = player_page(player, "adjust")
    shown = form_values(operator.get(page))
    submit(operator, page, shown, **CREDIT)
    let_a_day_pass()
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert "more than a day old" in submit(operator, page, shown, **CREDIT).text
    assert player.get("/me")["bankroll"] == "1025.00"


def test_joins_top_ups_leaves_and_bets_from_the_bankroll_hold_and_other_keys_go(staff, player):
    table, own = real_table(staff, "KD 9S QD 9H"), f"/tables/{player.get('/tables/@me')['id']}"
    stack_cards(own, "KD 9S QD 9H")
    join, top_up, leave = (f"{table}/join", None), (f"{table}/top-up", {"amount": 5}), (f"{table}/leave", None)
    bet = "/tables/@me/bet", {"amount": 1}
    for path, body in (join, top_up, (f"{table}/bet", {"amount": 1}), (f"{table}/stand", None), leave, bet):
        assert keyed(player, path, body, path).status_code == 200
    player.post("/tables/@me/stand")
    keyed(player, f"{player.open_table()}/join")
    let_a_day_pass()
    assert IdempotencyRecord.objects.count() == 4

    def repeat(*requests):
        before = books()
        assert all(keyed(player, path, body, path).headers["Idempotent-Replayed"] for path, body in requests)
        assert books() == before

    repeat(join, bet)
    player.post(f"{table}/join")
    repeat(top_up, leave)


def test_a_key_holds_whose_money_moved_only_later(staff, player, other):
    table = real_table(staff, "KD 9S QD 9H", seats=1)
    sit_and_bet(table, player)
    assert keyed(other, f"{table}/join").json()["queue"] == [other.name]
    player.post(f"{table}/leave")
    other.post(f"{table}/leave")
    let_a_day_pass()
    assert keyed(other, f"{table}/join").json()["seats"] == []


REQUESTS = {
    "adjustment": lambda app: keyed(app, "/app/players/one/adjustments", CREDIT),
    "put": lambda app: keyed(app, "/app/players/one", {"display_name": "Zoë"}, method="PUT"),
    "token": lambda app: keyed(app, "/app/players/one/tokens"),
    "bet": lambda app: keyed(app.acting_for("one"), "/tables/@me/bet", {"amount": 1}),
    "practice": lambda app: keyed(app.acting_for("one"), "/tables", {"name": "T", "practice": True}),
}


@pytest.mark.parametrize("name", REQUESTS)
@pytest.mark.parametrize(("was_there", "is_late"), [(False, False), (False, True), (True, False)])
def test_a_repeat_brings_no_deleted_user_back(app, name, was_there, is_late):
    if was_there:
        app.ok("PUT", "/app/players/one")
    assert REQUESTS[name](app).status_code < 300
    delete_user(app)
    if is_late:
        let_a_day_pass()
    before, again = books(), REQUESTS[name](app)
    if name == "adjustment" and not is_late:
        assert (again.headers["Idempotent-Replayed"], again.json()["reason"]) == ("true", "")
    else:
        assert "has been deleted" in expect_problem(again, "not_found")["detail"]
    assert (books(), app.all_of("/app/players")) == (before, [])


@pytest.mark.parametrize("name", ["adjustment", "bet"])
def test_a_repeat_moves_no_money_of_a_user_who_has_come_back(app, name):
    REQUESTS[name](app)
    delete_user(app)
    let_a_day_pass()
    assert keyed(app, "/app/players/one", key="new", method="PUT").status_code == 201
    before = books()
    assert REQUESTS[name](app).headers["Idempotent-Replayed"]
    assert books() == before


def test_a_users_keys_are_apart_from_all_others(app, rival):
    callers = [app.acting_for("one"), app.acting_for("two"), rival.acting_for("one")]
    assert not any("Idempotent-Replayed" in keyed(each, "/tables/@me/bet", {"amount": 1}).headers for each in callers)
