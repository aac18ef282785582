"""The controls do only what the player chose, and keep what the player has set."""

from playwright.sync_api import expect

SMALL_PHONE = {"width": 360, "height": 600}


def test_typing_presses_no_button_and_leaving_a_live_hand_asks_first(server, visit):
    player = server.register()
    table = player.open_table("TS 9C TH 9D  TS 9C 6H 9D")
    player.post(f"{table}/join")
    guest = visit(server).become(player, table)
    guest.bet(10)
    guest.click("Stand")
    expect(guest.button("Same bet")).to_be_enabled()
    amount = guest.page.get_by_label("Amount to bet")
    amount.clear()
    amount.press_sequentially("max b")
    expect(amount).to_have_value("max b")
    amount.press("Escape")
    guest.press("a", "Same bet")
    guest.reads("Your turn: 16.")

    guest.click("Leave")
    expect(guest.page.get_by_role("dialog")).to_contain_text("Your hand stands as it is")
    guest.check_access()
    guest.click("Cancel")
    assert "hit" in player.get(table)["you"]["actions"]
    guest.click("Leave", "Leave the table")
    guest.reads("You lost 10.00. You have left the table.")


def test_a_bet_outlasts_a_missed_deal_and_can_be_set_during_a_round(server, visit):
    other, player = server.register(), server.register()
    rules = {"boxes": 2, "side_bets": {"perfect_pairs": {}}, "bet_seconds": 1}
    table = other.open_table("TS 9C TH 9D  TS 5S 4S 9C TH 6H 3H 9D", **rules)
    for each in (other, player):
        each.post(f"{table}/join")
    guest = visit(server, viewport=SMALL_PHONE).become(player, table)
    page = guest.page
    amount, boxes = page.get_by_label("Amount to bet"), page.get_by_label("Boxes to bet on")
    boxes.select_option("2")
    page.locator("button.spot").click()
    guest.click("Add to my bet")
    amount.fill("1")
    other.post(f"{table}/bet", amount=1)
    expect(page.get_by_role("group", name="Your next bet")).to_be_visible()
    expect(guest.button("Bet")).to_be_disabled()
    page.keyboard.type("2")  # the field has kept the focus
    guest.check_access()
    other.post(f"{table}/stand")
    other.patch(table, rules={"bet_seconds": 60})
    expect(page.locator(".in-all")).to_have_text("26.00 in all")
    guest.click("Bet", "Next bet", "Clear", "Chip of 5.00")
    other.post(f"{table}/bet", amount=1)
    boxes.select_option("1")
    assert (amount.input_value(), player.get(table)["seats"][1]["boxes"]) == ("5.00", 2)

    other.post(f"{table}/stand")
    guest.click("Stand")
    guest.reads("box 2 of 2")
    guest.click("Stand")
    expect(guest.button("Bet")).to_be_enabled()
    expect(amount).to_have_value("5.00")
    expect(boxes).to_have_value("1")


def test_a_dealer_chooses_the_stake(server, visit):
    player = server.register()
    table = player.open_table(variant="pontoon")
    guest = visit(server, viewport=SMALL_PHONE).become(player, table)
    guest.expected_errors = ["409"]
    guest.click("Be the dealer", "Cancel", "Be the dealer")
    stake = guest.page.get_by_label("Stake", exact=True)
    for typed, complaint in (("lots", "Give an amount such as"), ("2", "The dealer needs at least")):
        stake.fill(typed)
        guest.click("Deal")
        guest.is_alerted(complaint)
    guest.check_access()
    stake.fill("321.50")
    guest.click("Deal")
    guest.reads("Waiting for players.")
    assert player.get(table)["dealer"]["stake"] == "321.50"

    guest.click("Leave", "Sit down")
    guest.sees(4, name=player.name)
    guest.click("Be the dealer")
    stake.fill("250")
    guest.click("Deal")
    expect(guest.page.get_by_role("dialog")).to_have_count(0)
    assert player.get(table)["dealer"]["stake"] == "250.00"
