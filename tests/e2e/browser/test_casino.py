"""Boxes, side bets and the variants of blackjack, in real Chromium."""

from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE, lose_answers


def test_boxes_side_bets_and_moves_for_less_on_a_phone(server, visit):
    player = server.register()
    rules = {"boxes": 2, "side_bets": {"perfect_pairs": {"coloured": 15}}, "insurance": True, "for_less": True}
    table = player.open_table("5H TS AD 5D 9C 7C TD", **rules)
    player.post(f"{table}/join", buy_in=33)
    other = server.register()
    other.post(f"{table}/join")
    guest = visit(server, viewport=PHONE).become(player, table)
    guest.expected_errors = ["net::ERR_", "409"]
    page = guest.page

    page.get_by_label("Boxes to bet on").select_option("2")
    page.get_by_role("button", name="Perfect Pairs").click()
    expect(page.get_by_role("row", name="Pair of one colour")).to_contain_text("15 to 1")
    guest.click("Add to my bet", "Max bet")
    expect(page.get_by_text("33.00 in all")).to_be_visible()
    guest.click("Bet")
    guest.sees(1, stake="0.00", spread="2 boxes with side bets")
    page.route(f"**{table}/bet", lose_answers, times=1)
    guest.click("Take back")
    guest.sees(1, stake="33.00")
    other.post(f"{table}/leave")

    guest.bet(15)
    guest.reads("Insurance for 15.00?")
    guest.sees(1, spots=["Perfect Pairs 1.00 +15.00 Pair of one colour", "Perfect Pairs 1.00 −1.00"])  # noqa: RUF001
    guest.click("For less")
    page.get_by_label("The smaller amount").fill("6")
    guest.click("Insure for this")
    guest.reads("10 on box 1 of 2.")
    guest.click("Double for 11.00", "Stand")
    guest.reads("You won 49.00.")
    guest.sees(1, net="+49.00")
    guest.check_access()


def test_a_rescue_and_a_bonus_are_named(server, visit):
    player = server.register()
    table = player.open_table("5H 6S KD 4C 7S 9C 3D 8S", variant="spanish21", players=["North"], boxes=2)
    player.post(f"{table}/bet", amount=10, boxes=2)
    player.post(f"{table}/double")
    guest = visit(server).become(player, table)
    guest.reads("rescue it and lose only 10.00.")
    guest.has_moves("Stand", "Rescue", "Hint")
    guest.click("Rescue", "Hit")
    guest.sees(1, badge=["Rescued", "Winner!"], extra=["", "6-7-8 of spades pays 3 to 1"], net="+20.00")


def test_free_moves_and_the_dealers_22_are_named(server, visit):
    player = server.register()
    table = player.open_table("5H KD 5D 6C 9S 6S", variant="freebet", players=["North"])
    player.post(f"{table}/bet", amount=10)
    guest = visit(server).become(player, table)
    guest.has_moves("Hit", "Stand", "Free double", "Free split", "Hint")
    guest.click("Free double")
    guest.sees(1, badge="Push", extra="Free chip 10.00")
    expect(guest.page.locator(".dealer .badge")).to_have_text("Pushes")
