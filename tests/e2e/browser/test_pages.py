"""The lobby, practice games and the bankroll, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE

SCRIPT = "<script>alert(1)</script>"


def test_the_page_allows_nothing_inline_and_nothing_from_elsewhere(server):
    policy = server.http.get("/").headers["Content-Security-Policy"]
    sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
    assert policy.startswith("default-src 'none';")
    assert sources == {"'none'", "'self'", "'script'"}
    assert server.http.post("/").json()["code"] == "method_not_allowed"


def test_a_guest_sits_down_plays_and_keeps_the_bankroll(server, visit):
    admin = server.admin()
    table = admin.open_table(practice=False, min_bet=5)
    guest = visit(server)
    admin.patch(table, name=f"{SCRIPT} {guest.name}")
    page = guest.page
    tile = page.get_by_role("region", name=f"{SCRIPT} {guest.name}")
    expect(tile).to_contain_text("Bets 5.00 to 500.00")
    guest.check_access()
    tile.get_by_role("button", name="Sit down").click()
    guest.expected_errors.append("400")
    page.get_by_label("Your name").fill("The Dealer")
    guest.click("Play")
    expect(page.get_by_role("dialog")).to_contain_text("taken for the house's dealer")
    guest.check_access()
    guest.give_name()
    for mistake in ("5.001", "1,000", "-5"):
        guest.bet(mistake)
        expect(page.get_by_text("Bet an amount from 5.00 to 500.00.")).to_be_visible()
    guest.bet("4.99")
    guest.is_alerted("The smallest bet at this table is 5.00.")
    guest.bet(5)
    expect(guest.seat(4).get_by_role("img")).to_have_count(2)
    guest.click("Leave")
    expect(guest.button("Leave the table").or_(guest.button("Sit down"))).to_be_visible()
    if guest.button("Leave the table").is_visible():  # unless a blackjack has ended the round
        guest.click("Leave the table")
    expect(guest.button("Sit down")).to_be_visible()

    page.get_by_role("link", name="Bankroll").click()
    (hand,) = page.request.get("/api/v1/me/hands").json()["results"]
    bankroll = page.get_by_role("definition").first
    expect(bankroll).to_have_text(f"{1000 + float(hand['net']):.2f}")
    expect(page.get_by_role("img", name=f"last 1 hand: from 0.00 to {hand['net']}")).to_be_visible()
    expect(page.get_by_role("row").last.get_by_role("img")).to_have_count(2)
    page.set_viewport_size(PHONE)
    expect(page.get_by_text(f"{SCRIPT} {guest.name}, round 1")).to_be_visible()
    guest.check_access()

    guest.click("Set a password")
    for label in ("New password", "The same again"):
        page.get_by_label(label).fill("1234")
    guest.click("Save")
    guest.is_alerted("too short. It must contain at least 8 characters.")
    page.get_by_label("New password").fill("a good password")
    page.get_by_label("The same again").fill("a good pasword")
    guest.click("Save")
    expect(page.get_by_role("dialog")).to_contain_text("differ")
    page.get_by_label("Show what I type").check()
    expect(page.get_by_label("New password")).to_have_attribute("type", "text")
    page.get_by_label("The same again").fill("a good password")
    expect(page.get_by_role("dialog")).not_to_contain_text("differ")
    guest.click("Save")
    expect(page.get_by_text("Your password is saved.")).to_be_visible()
    expect(guest.button("Change password")).to_be_visible()
    guest.click("Sign out")
    page.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    expect(guest.button("Get a bankroll")).to_be_visible()
    guest.click("Sign in")
    page.get_by_label("Password").fill("a good password")
    guest.give_name()
    expect(bankroll).to_have_text(f"{1000 + float(hand['net']):.2f}")
    admin.patch(table, status="closed")


@pytest.mark.slow
def test_a_hot_seat_game_of_pontoon(server, visit):
    host = visit(server, "/practice")
    page = host.page

    def stack_the_deck(route):
        script = ["5S", "TH", "9C", "6S", "6H", "7D", "9S", "KH", "2D"]
        route.continue_(post_data=route.request.post_data_json | {"script": script})

    page.route("**/api/v1/tables", stack_the_deck)
    page.get_by_label("Pontoon").check()
    page.get_by_label("Number of players").select_option("3")
    expect(page.get_by_label("Player 3")).to_be_visible()
    page.get_by_label("Number of players").select_option("2")
    page.get_by_label("Player 1").fill(SCRIPT)
    page.get_by_label("Player 2").fill("Zoë")
    host.check_access()
    host.click("Start the game")
    host.give_name()

    host.reads(f"{SCRIPT}, place your bet.")
    expect(host.button("Again")).to_be_disabled()
    host.bet(10)
    host.reads("Zoë, place your bet.")
    host.bet(20)
    host.has_moves("Buy", "Draw")
    page.get_by_label("Amount to buy for").fill("5.01")
    host.click("Buy")
    expect(page.get_by_text("Buy for an amount from 0.01 to 5.00.")).to_be_visible()
    page.get_by_label("Amount to buy for").fill("4")
    host.click("Buy")
    host.sees(1, name=SCRIPT, bet="14.00", total="11", last="Buy")
    host.check_access()
    for message, move in [
        ("Zoë, your turn: 10.", "Draw"),
        ("Dealer, your turn: 9.", "Draw"),
        (f"{SCRIPT}, your turn: 11.", "Draw"),
        (f"{SCRIPT}, your turn: 20.", "Sit"),
        ("Zoë, your turn: 16.", "Draw"),
        ("Dealer, your turn: 16.", "Draw"),
    ]:
        host.reads(message)
        host.click(move)
    host.reads("Dealer, your turn: 18.")
    host.has_moves("Draw", "Sit")
    host.click("Sit")
    host.sees(1, badge="Winner!", stake="1014.00")
    host.sees(2, badge="Busted!", stake="980.00")

    host.click("Again")
    host.sees(1, bet="10.00")
    host.sees(2, bet="20.00")
    host.click("Reset", "Start afresh")
    host.sees(1, name=SCRIPT, stake="1000.00", bet="0.00")
    host.sees(2, name="Zoë", stake="1000.00")
    page.get_by_role("link", name="Practice").click()
    expect(page.get_by_role("link", name=f"Practice: {SCRIPT}, Zoë")).to_have_count(1)


def test_the_refill_is_for_who_is_broke(server, visit):
    player = server.register()
    guest = visit(server, timezone_id="Asia/Tokyo", locale="en-GB").become(player, "/bankroll")
    offer = guest.page.locator(".refill")
    expect(offer).to_contain_text("There is a daily refill when you have less than 10.00")
    expect(guest.button("Get the daily refill")).to_be_hidden()
    server.admin().post(f"/players/{player.name}/adjustments", amount="-997.50", reason="A test")
    guest.page.reload()
    guest.click("Get the daily refill")
    expect(guest.page.get_by_role("definition").first).to_have_text("100.00")
    expect(offer).to_contain_text("09:00, if you then have less than 10.00.")
    expect(guest.button("Get the daily refill")).to_be_hidden()
