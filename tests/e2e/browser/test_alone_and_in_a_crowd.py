"""Play now, a full public table, and the names on show."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE


def test_a_newcomer_plays_alone_from_the_bankroll(server, visit):
    admin = server.admin()
    game = admin.open_table(practice=False, min_bet=7).rpartition("/")[2]
    guest = visit(server, viewport=PHONE)
    page = guest.page
    guest.follow("Play now")
    guest.click("Cancel", "Give a name")
    guest.give_name()
    expect(guest.seat(1)).to_contain_text("Bankroll 1000.00")
    expect(page.locator(".table-bar").get_by_role("button")).to_have_text(["Rules", "Change game"])

    guest.click("Change game")
    page.get_by_role("combobox").select_option(game)
    expect(page.get_by_role("option", name="Pontoon")).to_have_count(0)
    guest.check_access()
    guest.click("Play this game")
    expect(page.get_by_label("Amount to bet")).to_have_value("7.00")

    admin.post(f"/players/{guest.name}/adjustments", amount=-999, reason="A test")
    page.evaluate("dispatchEvent(new Event('focus'))")  # no event of the table's tells of it
    guest.reads("Your bankroll is below the minimum bet of 7.00.")
    guest.click("Get the daily refill")
    guest.sees(1, stake="100.00")

    view = {"phase": "betting"}
    while view["phase"] == "betting":  # a blackjack ends its round at once
        with page.expect_response("**/bet") as answer:
            guest.bet(7)
        view = answer.value.json()
    guest.reads("Your turn")
    guest.sees(1, stake=view["you"]["bankroll"], bet="7.00")
    expect(page.get_by_role("timer")).to_have_count(0)
    expect(page.get_by_role("log")).not_to_contain_text("added")
    guest.click("Change game")
    page.get_by_role("combobox").select_option("pitch")
    guest.click("Play this game", "Stand")
    expect(page.locator(".table-bar")).to_contain_text("Bets 5.00 to 25.00")
    admin.patch(f"/tables/{game}", status="closed")


def test_a_crowd_sits_at_copies_that_share_one_tile(server, visit):
    admin, player = server.admin(), server.register()
    table = admin.open_table(practice=False, seats=1)
    admin.patch(table, name=player.name)
    for _ in range(2):
        server.register().post(f"{table}/join", overflow=True)
    guest = visit(server).become(player, "/")
    guest.expected_errors = ["409"]
    tile = guest.page.get_by_role("region", name=player.name)
    expect(tile).to_contain_text("2 seated at 2 tables")
    tile.get_by_role("button", name="Sit at a new table").dblclick(delay=60)
    guest.reads("Place your bet.")
    expect(guest.page).to_have_url(f"/?signed-in#{table}--3")

    guest.page.go_back()
    expect(guest.page.get_by_role("link", name=f"{player.name} 3")).to_be_visible()
    expect(tile.get_by_role("button", name="Back to your seat")).to_be_visible()
    tile.get_by_role("link", name="Watch").click()
    guest.click("Sit at a table like this")
    expect(guest.page).to_have_url(f"/?signed-in#{table}--3")
    admin.patch(table, status="closed")


@pytest.mark.slow
def test_display_names_stay_text_and_within_a_phone(server, visit):
    twin, stacked = "\N{CJK UNIFIED IDEOGRAPH-6F22}" * 32, "Z" + "\u0363" * 31
    names = [twin, "\N{UNICORN FACE}" * 32, "\N{HEBREW LETTER SHIN}" * 31 + "!", stacked, "<img src=x>"]
    me, dealer, *others = players = [server.register() for _ in range(6)]
    table = me.open_table(variant="pontoon", seats=4)
    for player, name in zip(players[1:], names, strict=True):
        player.patch("/me", display_name=name)
    dealer.post(f"{table}/join", dealer=True)
    for player in (me, *others):
        player.post(f"{table}/join")
    guest = visit(server, viewport=PHONE).become(me, "/")
    page = guest.page
    guest.expected_errors = ["400", "422"]
    guest.click("Change name")
    page.get_by_label("Name on show").fill("The Dealer")
    guest.click("Save")
    guest.is_alerted("taken for the house's dealer")
    page.get_by_label("Name on show").fill(twin)
    guest.click("Save")
    expect(page.get_by_role("banner").locator("bdi.person")).to_have_text(twin)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    page.goto(f"/?signed-in#{table}")
    guest.sees(1, name=twin, username=me.name)
    guest.sees(3, name=names[2], username="")
    expect(page.get_by_role("region", name="Dealer")).to_contain_text(f"{twin} ({dealer.name})")
    expect(page.locator(".queue bdi")).to_have_text("<img src=x>")
    assert len({guest.seat(number).locator(".plate").bounding_box()["width"] for number in (2, 3, 4)}) == 1
    guest.check_access()
    dealer.patch("/me", display_name="Zoë")
    expect(page.get_by_role("log")).to_contain_text(f"{dealer.name} is now called Zoë.")
    guest.sees(1, username="")


def test_max_stays_within_the_players_own_limits(server, visit):
    player = server.register()
    player.ok("PUT", "/me/limits", {"loss_per_day": 20})
    guest = visit(server).become(player, "/tables/@me")
    with guest.page.expect_response("**/bet") as answer:
        guest.click("Max bet", "Bet")
    assert answer.value.json()["seats"][0]["hands"][0]["bet"] == "20.00"
