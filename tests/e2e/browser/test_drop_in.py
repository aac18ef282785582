"""Drop-in tables, and the page as an app's user sees it. The cards are random, since these tables take no script."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE
from tests.support.callers import Caller
from tests.support.stored import table_id


def stand_all(table, *players):
    for player in players:
        if "stand" in player.get(table)["you"]["actions"]:
            player.post(f"{table}/stand")


def user_of(app, external_id):
    app.ok("PUT", f"/app/players/{external_id}", {})
    return Caller(app.transport, external_id, app.post(f"/app/players/{external_id}/tokens")["token"])


@pytest.mark.slow
def test_two_players_drop_in_and_the_round_stays_on_the_felt(server, visit):
    admin, ann, bob = server.admin(), server.register(), server.register()
    table = admin.open_table(practice=False, drop_in=True, seats=2, pause_seconds=0)
    admin.patch(table, name=ann.name)
    first, second = visit(server).become(ann, "/"), visit(server, viewport=PHONE).become(bob, table)
    tile = first.page.get_by_role("region", name=ann.name)
    expect(tile).to_contain_text("Drop-in")
    tile.get_by_role("button", name="Drop in").click()
    first.reads("Place your bet. Your bankroll is 1000.00.")

    first.page.get_by_label("Amount to bet").fill("10")
    first.button("Bet").dblclick(delay=60)
    first.sees(1, stake="990.00", bet="10.00")
    expect(first.page.locator(".table-bar").get_by_role("button")).to_have_text(["Rules"])
    second.sees(1, stake="", bet="10.00")
    second.reads("Your bankroll is 1000.00.")
    first.click("Take back")
    first.reads("Place your bet. Your bankroll is 1000.00.")
    first.click("Same bet")
    first.sees(1, bet="10.00")
    with second.page.expect_response("**/bet"):
        second.bet(20)
    stand_all(table, ann, bob)

    assert re.fullmatch(r"[0-9a-f]{32}\|[0-9a-f]{32}", admin.get(f"{table}/shoes/1")["client_seed"])
    hands, tab = admin.get(f"{table}/rounds/1")["hands"], first.another_tab(table)
    for visitor, player in ((first, ann), (second, bob), (tab, ann)):
        visitor.reads(f"Place your bet. Your bankroll is {player.get('/me')['bankroll']}.")
        expect(visitor.page.locator(".seat .badge")).to_have_text([re.compile("Winner|Lost|Push|Blackjack")] * 2)
        assert [visitor.cards(seat) for seat in (1, 2)] == [hand["cards"] for hand in hands]
        expect(visitor.page.locator(".messages")).not_to_contain_text(re.compile(r"left|took seat|Seat \d"))
    second.check_access()

    first.page.go_back()
    second.click("Same bet")
    second.sees(1, bet="20.00")
    expect(tab.page.locator(".felt .hand").get_by_role("img")).to_have_count(0)
    tab.click("Rules")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Each round has a fresh shoe.")
    admin.patch(table, status="closed")


def test_a_player_who_leaves_out_of_turn_keeps_nobody_waiting(server, visit):
    admin, ann, bob = server.admin(), server.register(), server.register()
    table = admin.open_table(practice=False, drop_in=True, seats=2, pause_seconds=0)
    while True:
        ann.post(f"{table}/bet", amount=1)
        view = bob.post(f"{table}/bet", amount=1)
        if view["phase"] == "playing" and all(seat["hands"][0]["total"] < 21 for seat in view["seats"]):
            break
        stand_all(table, ann, bob)  # a blackjack was dealt
    guest = visit(server).become(bob, table)
    guest.click("Stand and leave", "Leave the table")
    guest.reads("You leave when this round is over. Your hand stands.")
    assert ann.post(f"{table}/stand")["phase"] == "betting"
    guest.reads("Place your bet.")
    admin.patch(table, status="closed")


def test_a_visitor_gives_a_name_and_is_told_why_there_is_no_room(server, visit):
    admin, player = server.admin(), server.register()
    table = admin.open_table(practice=False, drop_in=True, seats=1, pause_seconds=0)
    guest = visit(server, table)
    guest.click("Give a name to bet")
    guest.give_name()
    guest.reads("Place your bet.")
    while player.post(f"{table}/bet", amount=1)["phase"] == "betting":  # a blackjack ends its round at once
        pass
    guest.reads("The table is full. You can bet on the next round.")
    expect(guest.button("Bet")).to_be_disabled()
    player.post(f"{table}/stand")
    guest.reads("Place your bet. Your bankroll is 1000.00.")
    admin.patch(table, status="closed")


@pytest.mark.slow
def test_an_own_table_says_that_its_parent_is_paused_and_resumes_with_it(server, visit):
    admin, player = server.admin(), server.register()
    parent = admin.open_table(practice=False)
    player.patch("/tables/@me", like=table_id(parent))
    admin.patch(parent, status="paused")
    guest = visit(server).become(player, "/tables/@me")
    guest.reads(f"This table is paused, because {table_id(parent)}, whose game it plays, is paused.")
    admin.patch(parent, status="open")
    guest.reads("Place your bet.")
    admin.patch(parent, status="closed")


def test_a_user_whose_app_has_the_coins_gets_only_the_moves_that_cost_nothing(server, visit):
    app, _ = server.add_app()
    app.patch("/app", currency="own")
    guest = visit(server).become(user_of(app, "ann"), "/tables/@me")
    guest.reads("Bets are placed in the app.")
    expect(guest.page.locator(".table-page").get_by_role("button")).to_have_text(["Rules"])
    for key in range(100):
        paid = app.acting_for("ann").send(
            "POST", "/tables/@me/bet", {"amount": 5, "pay": 5}, {"Idempotency-Key": f"{key}"}
        )
        if paid.json()["turn"]:
            break
    guest.reads("Moves that cost more are made in the app.")
    guest.has_moves("Hit", "Stand", "Hint")
    guest.click("Stand")
    guest.reads("Bets are placed in the app.")


def test_an_app_s_user_sees_whole_amounts_transfers_and_no_forbidden_button(server, visit):
    app, _ = server.add_app()
    app.patch("/app", whole_amounts=True, users_may=["rename"])
    ann, _ = user_of(app, "ann"), user_of(app, "bob")
    app.ok("POST", "/app/transfers", {"from": "bob", "to": "ann", "amount": 5, "reason": "A gift"})
    guest = visit(server).become(ann, "/")
    guest.expected_errors = ["400"]
    expect(guest.button("Change name")).to_be_visible()
    expect(guest.button("Play with friends")).to_be_hidden()
    guest.follow("Play now")
    expect(guest.page.get_by_label("Amount to bet")).to_have_value("1")
    expect(guest.button("Change game")).to_be_hidden()
    guest.bet("2.50")
    guest.is_alerted("Give a whole amount, without cents.")
    guest.page.goto("/?signed-in#/bankroll")
    expect(guest.page.get_by_role("region", name="Ledger")).to_contain_text("Received from another player")
    expect(guest.button("Daily refill")).to_be_hidden()
    guest.follow("Practice")
    expect(guest.page.get_by_role("link", name="Open the trainer")).to_be_visible()
    expect(guest.button("Start the game")).to_be_hidden()
