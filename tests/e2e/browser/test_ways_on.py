"""Whatever has happened, the page says so and offers a way on."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE
from tests.support.callers import sit_and_bet


@pytest.mark.slow
def test_two_players_at_pontoon_find_a_dealer_and_hear_of_the_cover(server, visit):
    admin, one, other = server.admin(), server.register(), server.register()
    table = admin.open_table(practice=False, variant="pontoon")
    for player in (one, other):
        player.post(f"{table}/join")
    dealer, player = visit(server).become(one, table), visit(server).become(other, table)
    dealer.click("Be the dealer", "Deal")
    player.reads("You can bet up to 10.67.")
    dealer.reads("Nobody can bet more than your stake covers.")
    one.post(f"{table}/top-up", amount="123.45")
    player.reads(f"You can bet up to {other.get(table)['you']['max_bet']}.")
    player.bet(1)
    dealer.reads("Waiting for")
    player.reads("Your turn")
    dealer.click("Leave", "Leave the table")
    dealer.reads("You leave when this round is over. Your hand is played out for you.")
    player.reads("The dealer leaves after this round.")
    while actions := other.get(table)["you"]["actions"]:
        other.post(f"{table}/{'stand' if 'stand' in actions else 'hit'}")
    player.reads(f"{one.name} has stopped dealing.")
    dealer.reads("went back to your bankroll.")
    admin.patch(table, status="closed")
    player.reads("The table closed.")


@pytest.mark.slow
def test_who_leaves_or_idles_is_told_how_it_ended(server, visit):
    owner = server.register()
    table = owner.open_table("TS 9C TH 9D  TS 9C 7H 9D", idle_rounds=1)
    guest = visit(server, table)
    guest.sit_down()
    guest.bet(10)
    guest.reads("Your turn: 20.")
    expect(guest.page.locator(".reasons")).to_have_text("")
    guest.click("Leave", "Leave the table")
    guest.reads("You won 10.00. You have left the table.")
    owner.patch(table, rules={"turn_seconds": 1})
    guest.click("Sit down")
    guest.expected_errors = ["400"]
    guest.bet(600)
    guest.is_alerted("The largest bet at this table is 500.00.")
    guest.bet(500)
    guest.reads("You lost 500.00. You lost your seat, because you did not play for a while.")
    expect(guest.page.locator(".dock .error")).to_be_empty()


@pytest.mark.slow
def test_a_broke_player_is_led_to_the_refill_and_sees_the_operators_reason(server, visit):
    admin, player = server.admin(), server.register()
    table = admin.open_table(practice=False)
    player.post(f"{table}/join", buy_in=1)
    admin.post(f"/players/{player.name}/adjustments", amount=-999, reason="<b>Café</b> bill")
    admin.patch(table, rules={"min_bet": 2})
    guest = visit(server, viewport=PHONE, timezone_id="Asia/Tokyo").become(player, table)
    guest.click("Get the daily refill")
    expect(guest.page.get_by_role("dialog")).to_contain_text("Your bankroll is 99.00.")
    guest.page.keyboard.type("20\n")
    guest.reads("Place your bet.")
    admin.patch(table, status="closed")

    guest.page.get_by_role("link", name="Bankroll").click()
    debit = guest.page.get_by_role("region", name="Ledger").get_by_role("row").filter(has_text="Debit by the operator")
    expect(debit).to_contain_text("<b>Café</b> bill−999.00")  # noqa: RUF001
    guest.check_access()
    with guest.page.expect_download() as download:
        guest.page.get_by_role("link", name="Ledger as CSV").click()
    assert Path(download.value.path()).read_text().startswith("\ufeffid,at (Asia/Tokyo),")


@pytest.mark.slow
def test_grey_moves_give_their_reason_and_a_trick_its_name(server, visit):
    player = server.register()
    table = player.open_table("8S 9C 8H 9D 2C")
    sit_and_bet(table, player, buy_in=14)
    guest = visit(server).become(player, table)
    reasons = guest.page.locator(".reasons")
    expect(reasons).to_have_text("Double needs 6.00 more in chips. Split needs 6.00 more in chips.")
    guest.click("Hit")
    expect(reasons).to_have_text("Double is only for two cards. Split needs a pair.")

    table = player.open_table("2S 9C 2H 9D 2D 3S 3H", variant="pontoon", players=["North"])
    player.post(f"{table}/bet", amount=1)
    for _ in range(4):
        player.post(f"{table}/hit")
    guest.page.goto(f"/#{table}")
    expect(reasons).to_have_text("Buy is not for a fifth card that cannot bust.")
    guest.click("Draw")
    guest.sees(1, total="Five-card trick")


@pytest.mark.slow
def test_at_hot_seat_chips_go_to_who_needs_them(server, visit):
    player = server.register()
    game = {"variant": "pontoon", "players": ["North", "South"], "dealer": "West", "buy_in": 6}
    table = "/tables/" + player.post("/tables", name="Friends", practice=True, **game)["id"]
    host = visit(server).become(player, table)
    host.reads("West cannot cover the bets. Add chips.")
    host.click("Add chips")
    host.page.keyboard.type("10\n")
    host.reads("North, place your bet. You can bet up to 1.67.")

    table = player.open_table("TS TH 9C 9S 2H 9D", players=["North", "South"], max_bet=1000)
    for move, body in (("bet", {"amount": 1}), ("bet", {"amount": 1000}), ("stand", {}), ("stand", {})):
        player.post(f"{table}/{move}", **body)
    host.page.goto(f"/#{table}")
    host.reads("North, place your bet. Out of chips: South.")
    host.click("Add chips")
    host.page.keyboard.type("10\n")
    host.sees(2, stake="10.00")
    host.page.get_by_role("link", name="Practice").click()
    games = host.page.get_by_role("listitem")
    expect(games).to_contain_text(["Blackjack, 1 round, last played", "Pontoon, 0 rounds, last played"])
    host.click("End Friends", "End the game")
    expect(games).to_have_count(1)


@pytest.mark.parametrize(("width", "height"), [(844, 340), (390, 844), (375, 667)])
@pytest.mark.slow
def test_a_full_table_is_all_in_sight_on_a_phone(server, visit, width, height):
    players = [server.register() for _ in range(7)]
    table = players[0].open_table("5S " * 7 + "9C " + "6H " * 7 + "9D", surrender="late")
    sit_and_bet(table, *players)
    guest = visit(server, viewport={"width": width, "height": height}).become(players[3], table)
    guest.reads("Waiting for")
    for player in players[:3]:
        player.post(f"{table}/stand")
    guest.reads("Your turn: 11.")
    page = guest.page
    for part in (*page.locator(".seat, .dealer, .moves button").all(), page.locator(".dock .countdown")):
        expect(part).to_be_in_viewport(ratio=0.99)
    guest.check_access()
