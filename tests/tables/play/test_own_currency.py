import secrets
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import App, Player, Transfer
from blackjack_api.core import jobs
from blackjack_api.core.models import IdempotencyRecord
from tables.audit import run_audit
from tables.engine.management import void
from tables.models import PlayerTally, Table
from tables.play.services.changes import change_table
from tests.support.callers import Caller, expect_problem
from tests.support.stored import let_pass, real_table, stack_cards

WIN, LOSS, NATURAL = "KS 9C QH 9D", "KS TC 8H TD", "AS 9C KH 9D"
ME = "/tables/@me"


@pytest.fixture
def app(app):
    App.objects.update(currency="own")
    return app


@pytest.fixture
def user(app, sound_books):
    return app.acting_for("ann")


def alone(user, cards):
    stack_cards(f"/tables/{user.get(ME)['id']}", cards)


def pay(user, path, key=None, **body):
    return user.send("POST", path, body, {"Idempotency-Key": key or secrets.token_hex()})


def payouts(app):
    events = app.get("/app/events")["results"]
    return [
        tuple(each["data"][name] for name in ("key", "paid", "amount", "net"))
        for each in events
        if each["type"] == "payout"
    ]


def final(response, code):
    problem = expect_problem(response, code)
    assert problem["final"] is True
    return problem


@pytest.mark.parametrize(("cards", "back", "net"), [(WIN, "20.00", "10.00"), (LOSS, "0.00", "-10.00")])
def test_a_bet_is_paid_for_and_ends_in_one_payout(app, user, cards, back, net):
    alone(user, cards)
    you = user.get(ME)["you"]
    assert (you["bankroll"], you["actions"], you["max_bet"]) == ("0.00", ["bet"], "500.00")
    assert "double" in pay(user, f"{ME}/bet", "k1", amount=10, pay=10).json()["you"]["actions"]
    assert (user.get("/me")["in_play"], payouts(app)) == ("10.00", [])
    user.post(f"{ME}/stand")
    assert payouts(app) == [("k1", "10.00", back, net)]
    me = user.get("/me")
    assert (me["bankroll"], me["in_play"], user.get("/me/stats")["net"]) == ("0.00", "0.00", net)


def test_each_cost_is_paid_in_full_although_a_side_bet_has_won(app, user):
    table = real_table(app, "8S 9C 8S 9D 3S KS KH", drop_in=True, seats=1, side_bets=["perfect_pairs"])
    pay(user, f"{table}/bet", "k1", amount=10, side={"perfect_pairs": 2}, pay=12)
    assert final(pay(user, f"{table}/split", pay=0), "invalid")["params"]["cost"] == "10.00"
    pay(user, f"{table}/split", pay=10)
    pay(user, f"{table}/double", pay=10)
    net = user.post(f"{table}/stand")["you"]["last_result"]["net"]
    assert payouts(app) == [("k1", "32.00", f"{32 + float(net):.2f}", net)]


@pytest.mark.parametrize(("body", "cost"), [({"pay": 9}, "10.00"), ({"pay": 11}, "10.00"), ({}, "10.00")])
def test_a_wrong_payment_moves_nothing(user, body, cost):
    problem = final(pay(user, f"{ME}/bet", amount=10, **body), "invalid")
    assert (problem["reason"], problem["params"]["cost"]) == ("wrong_payment", cost)
    assert (user.get(ME)["round"], Transfer.objects.count()) == (0, 0)


def test_a_free_move_takes_no_payment_and_max_is_the_limit(user):
    alone(user, WIN)
    assert pay(user, f"{ME}/bet", amount="max", pay=500).status_code == 200
    assert final(pay(user, f"{ME}/hit", pay=5), "invalid")["params"]["cost"] == "0.00"
    assert pay(user, f"{ME}/stand", pay="0.00").status_code == 200


def test_a_payment_needs_an_idempotency_key(user):
    problem = user.refused("invalid", f"{ME}/bet", {"amount": 10, "pay": 10})
    assert (problem["reason"], "final" in problem) == ("pay_needs_idempotency_key", False)


def test_a_minted_token_plays_but_cannot_stake(app, user):
    token = Caller(app.transport, token=app.post("/app/players/ann/tokens")["token"])
    alone(user, WIN)
    assert "final" not in expect_problem(pay(token, f"{ME}/bet", "k1", amount=10, pay=10), "forbidden")
    assert pay(user, f"{ME}/bet", "k1", amount=10, pay=10).status_code == 200
    token.refused("forbidden", f"{ME}/double")
    assert token.post(f"{ME}/stand")["you"]["last_result"]["net"] == "10.00"


def test_a_late_copy_of_a_refused_request_is_never_played(app, user):
    table = real_table(app, drop_in=True)
    app.patch(table, status="paused")
    first = final(pay(user, f"{table}/bet", "k1", amount=10, pay=10), "table_closed")
    app.patch(table, status="open")
    assert final(pay(user, f"{table}/bet", "k1", amount=10, pay=10), "table_closed") == first
    assert "final" not in expect_problem(pay(user, f"{table}/bet", "k1", amount=20, pay=20), "idempotency_mismatch")
    IdempotencyRecord.objects.update(created_at=timezone.now() - timedelta(days=2))
    jobs.JOBS[0].step()
    assert final(pay(user, f"{table}/bet", "k1", amount=10, pay=10), "stale_turn")["reason"] == "payment_cancelled"
    assert user.get(table)["seats"] == []


def test_refusals_before_the_request_is_parsed_are_final_too(app, user):
    final(pay(user, f"{ME}/bet", amount="ten", pay=10), "invalid")
    final(pay(user, "/tables/nowhere/bet", amount=10, pay=10), "not_found")
    Player.objects.update(is_active=False)
    final(pay(user, f"{ME}/bet", "k1", amount=10, pay=10), "forbidden")
    Player.objects.update(is_active=True)
    final(pay(user, f"{ME}/bet", "k1", amount=10, pay=10), "forbidden")
    assert user.get(ME)["round"] == 0


def test_a_request_that_was_played_is_never_finally_refused(app, user):
    alone(user, NATURAL)
    first = pay(user, f"{ME}/bet", "k1", amount=10, pay=10)
    expect_problem(pay(user, f"{ME}/bet", "k1", amount="ten", pay=10), "idempotency_mismatch")
    Player.objects.update(is_active=False)
    assert pay(user, f"{ME}/bet", "k1", amount=10, pay=10).content == first.content
    app.ok("DELETE", "/app/players/ann")
    assert "final" not in expect_problem(pay(user, f"{ME}/bet", "k1", amount=10, pay=10), "not_found")
    app.ok("PUT", "/app/players/ann")
    assert pay(user, f"{ME}/bet", "k1", amount=10, pay=10).headers["Idempotent-Replayed"] == "true"
    assert payouts(app) == [("k1", "10.00", "25.00", "15.00")]


def test_an_unknown_key_is_not_final(app):
    stranger = Caller(app.transport, token=app.token + "x", user="ann")
    assert "final" not in expect_problem(pay(stranger, f"{ME}/bet", amount=10, pay=10), "not_authenticated")


def test_cancelling_tells_whether_a_request_was_played_and_stops_a_late_one(app, user):
    alone(user, WIN)
    assert app.post("/app/players/ann/cancel-payment", key="k1") == {"accepted": False}
    final(pay(user, f"{ME}/bet", "k1", amount=10, pay=10), "stale_turn")
    pay(user, f"{ME}/bet", "k2", amount=10, pay=10)
    assert app.post("/app/players/ann/cancel-payment", key="k2") == {"accepted": True}
    assert app.post("/app/players/ann/cancel-payment", key="k1") == {"accepted": False}


@pytest.mark.parametrize("how", ["take back", "pause", "void", "delete"])
def test_a_bet_that_is_not_played_out_is_paid_out_too(app, user, how):
    table = real_table(app, WIN, drop_in=True)
    pay(user, f"{table}/bet", "k1", amount=10, pay=10)
    match how:
        case "take back":
            user.ok("DELETE", f"{table}/bet")
        case "pause":
            app.patch(table, status="paused")
        case "delete":
            app.ok("DELETE", "/app/players/ann")
        case "void":
            let_pass(table, 601)
            pay(user, f"{table}/hit", turn=999)
            change_table(table.rpartition("/")[2], void)
    assert payouts(app) == [("k1", "10.00", "10.00", "0.00")]


def test_there_is_no_seat_to_buy_and_no_refill(app, user):
    assert user.refused("insufficient_funds", f"{real_table(app)}/join")["reason"] == "no_bankroll"
    user.refused("forbidden", "/me/refill")


def test_only_an_own_currency_takes_a_payment(player):
    assert expect_problem(pay(player, f"{ME}/bet", amount=10, pay=10), "invalid")["reason"] == "pay_not_taken"


def test_the_audit_holds_the_equation(app):
    user = app.acting_for("ann")
    alone(user, NATURAL)
    pay(user, f"{ME}/bet", amount=10, pay=10)
    PlayerTally.objects.update(net=0)
    table = Table.objects.get(solo=True)
    fault = f"own currency: account chips:{table.pk}:{table.owner_id} was paid -15.00 more than it paid out"
    assert any(each.startswith(fault) for each in run_audit())
