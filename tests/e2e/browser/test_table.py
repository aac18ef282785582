"""Scripted rounds in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE
from tests.support.callers import sit_and_bet


@pytest.mark.slow
def test_three_browsers_at_one_table(server, visit):
    owner = server.register()
    table = owner.open_table("8S 6H 9C 8D 5H 9D  TS 6S TD 9H   TH 7C 6C 6D 5C TD KS", seats=2)
    first, second, third = (visit(server, table) for _ in range(3))
    first.sit_down()
    second.sit_down()
    third.click("Join the queue")
    third.give_name()
    third.reads("You are number 1 in the queue.")
    expect(first.page.get_by_text(f"Waiting for a seat: {third.name}")).to_be_visible()

    first.click("Chip of 5.00", "Chip of 5.00", "Bet")
    second.bet("12.5")
    first.has_moves("Hit", "Stand", "Double", "Split", "Hint")
    second.reads(f"Waiting for {first.name}.")
    second.has_moves()
    third.sees(2, number="2", name=second.name, stake="987.50", bet="12.50", total="11", last="Bet placed")
    expect(third.page.get_by_role("region", name="Dealer").get_by_alt_text("a card face down")).to_be_visible()

    first.click("Split")
    first.reads("18 on hand 1 of 2")
    first.click("Stand")
    first.reads("14 on hand 2 of 2")
    first.page.reload()
    first.reads("14 on hand 2 of 2")
    assert first.cards(1) == ["8S", "TS", "8D", "6S"]
    left, right = (hand.bounding_box() for hand in first.seat(1).get_by_role("group").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    expect(third.seat(1).locator("[aria-current]")).to_have_accessible_name("Hand 2, bet 10.00")
    first.check_access()
    first.click("Hit")
    second.click("Double")
    second.reads("You won 25.00.")
    third.sees(1, badge=["Push", "Busted!"], stake="990.00")
    third.sees(2, badge="Winner!", stake="1025.00", last="Double")
    expect(third.page.get_by_role("log")).to_contain_text(f"{second.name} gets 9 of hearts: 20.")
    second.check_access()

    second.click("Leave")
    third.reads("Place your bet.")
    second.sees(2, name=third.name)
    owner.patch(table, rules={"turn_seconds": 1})
    first.click("Same bet")
    third.bet(3)
    first.reads("You won 10.00.")
    second.sees(1, last="Timed out", total="16", badge="Winner!")
    expect(second.page.get_by_role("log")).to_contain_text(f"{third.name} ran out of time.")


def test_by_keyboard_alone_on_a_phone(server, visit):
    table = server.register().open_table("5S AD 6H 7C 9D", insurance=True)
    guest = visit(server, table, viewport=PHONE)
    keyboard = guest.page.keyboard
    guest.press("j", "Sit down")
    expect(guest.page.get_by_label("Your name")).to_be_focused()
    keyboard.type(f"{guest.name}\n")
    guest.press("4", "Chip of 25.00")
    keyboard.press("1")
    guest.check_access()
    guest.press("b", "Bet")
    guest.press("t", "Hint")
    expect(guest.page.get_by_text("Hint: No insurance.")).to_be_visible()
    guest.press("n", "No insurance")
    guest.press("t", "Hint")
    expect(guest.page.get_by_text("Hint: Hit.")).to_be_visible()
    keyboard.press("p")  # no pair, so nothing is sent
    for part in (guest.seat(4), guest.button("Hit"), guest.page.get_by_role("region", name="Dealer")):
        expect(part).to_be_in_viewport(ratio=1)
    guest.press("h", "Hit")
    guest.reads("Your turn: 20.")
    guest.press("s", "Stand")
    guest.reads("You won 26.00.")
    expect(guest.page.get_by_role("log")).to_contain_text("Dealer shows ace of diamonds, 7 of clubs: soft 18.")
    keyboard.press("Tab")
    expect(guest.button("Rules")).to_be_focused()
    keyboard.press("Tab")
    expect(guest.button("Add chips")).to_be_focused()
    keyboard.press("Enter")
    keyboard.type("4\n")
    guest.sees(4, stake="1030.00")


def test_a_restart_comes_back_to_the_same_hand(site, visit):
    server = site.serve()
    guest = visit(server, server.register().open_table("5S 9C 6H 9D 2H 7S"))
    guest.expected_errors = ["net::ERR_"]
    guest.sit_down()
    guest.bet(10)
    guest.reads("Your turn: 11.")
    server.kill()
    guest.reads("Reconnecting")
    expect(guest.page.locator(".dock .countdown")).to_have_text("…")
    site.serve("--port", server.url.rpartition(":")[2])
    guest.reads("Your turn: 11.")

    keys = []

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        answer = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=answer)

    guest.page.route("**/hit", lose_the_first_answer)
    guest.click("Hit")
    guest.reads("Your turn: 13.")
    guest.has_moves("Hit", "Stand", "Hint")
    assert keys == [keys[0]] * 2
    assert guest.cards(4) == ["5S", "6H", "2H"]
    expect(guest.page.locator(".dock .error")).to_be_empty()


def test_a_watcher_with_a_wrong_clock_gets_the_servers_and_time_to_read(server, visit):
    player = server.register()
    table = player.open_table("TS 9C TH 9D  2S 9C 3H 9D", advice=False)
    watcher = visit(server, table)
    watcher.reads("Waiting for players.")
    watcher.page.clock.install(time="2001-01-01T00:00:00Z")
    watcher.page.clock.pause_at("2001-01-02T00:00:00Z")
    watcher.page.reload()
    watcher.reads("Waiting for players.")
    sit_and_bet(table, player)
    expect(watcher.seat(1).get_by_role("timer")).to_have_text(re.compile(r"^(600|5\d\d)s$"))

    player.post(f"{table}/stand")
    watcher.sees(1, badge="Winner!")
    player.post(f"{table}/again")
    expect(watcher.button("Sit down")).to_be_disabled()  # the next deal has arrived, and is held back
    assert watcher.cards(1) == ["TS", "TH"]
    watcher.page.clock.run_for(3000)
    watcher.sees(1, total="5")

    watcher.page.clock.resume()
    watcher.become(player, table).has_moves("Hit", "Stand", "Double")


def test_fifty_seats_and_eight_hands_fit_a_phone(server, visit):
    owner = server.register()
    names = [f"{'W' * 29}{number}" for number in range(50)]
    table = owner.open_table("8S " * 120, players=names, seats=50, max_hands=8, bet_seconds=600)
    for _ in names:
        owner.post(f"{table}/bet", amount=100)
    for _ in range(7):
        owner.post(f"{table}/split")
    host = visit(server, "/practice", viewport=PHONE).become(owner, table)
    host.reads("on hand 1 of 8")
    expect(host.page.locator("[data-seat]")).to_have_count(50)
    expect(host.button("Stand")).to_be_in_viewport(ratio=1)
    assert host.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_surrender_is_offered_only_for_the_first_two_cards(server, visit):
    guest = visit(server, server.register().open_table("TS TC 6H 9D  TH TD 2H 9S 3C", surrender="late"))
    guest.sit_down()
    guest.bet(10)
    guest.press("r", "Surrender")
    guest.reads("You lost 5.00.")
    guest.sees(4, badge="Gave up", stake="995.00")
    guest.click("Same bet", "Hit")
    guest.reads("Your turn: 15.")
    guest.has_moves("Hit", "Stand", "Hint")


@pytest.mark.slow
def test_one_browser_deals_pontoon_to_another(server, visit):
    table = server.register().open_table("TH 9C 9S 8D", variant="pontoon", seats=1)
    dealer, player = visit(server, table), visit(server, table)
    dealer.click("Be the dealer")
    dealer.give_name()
    dealer.click("Deal")
    dealer.reads("Waiting for players.")
    expect(player.button("Queue to deal")).to_be_visible()
    player.sit_down()
    player.bet(10)
    for mover, move in [(player, "Draw"), (dealer, "Draw"), (player, "Sit"), (dealer, "Sit")]:
        mover.reads("Your turn")
        mover.click(move)
    player.reads("You won 10.00.")
    dealer.reads("You lost 10.00.")
    expect(player.page.get_by_role("region", name="Dealer")).to_contain_text(f"{dealer.name} · 990.00")


def test_double_exposure_shows_both_of_the_dealers_cards(server, visit):
    guest = visit(server, server.register().open_table("KD 9S 8D 9H", variant="exposure"))
    guest.sit_down()
    expect(guest.page.get_by_text("Exposure · Blackjack pays 1 to 1")).to_be_visible()
    guest.bet(10)
    guest.has_moves("Hit", "Stand", "Hint")
    expect(guest.page.get_by_role("region", name="Dealer").get_by_alt_text("9 of hearts")).to_be_visible()
    guest.click("Stand")
    guest.reads("You lost 10.00.")
