"""A dispute and a ban from end to end: staff in the admin, and the player in a browser and a terminal."""

import subprocess

from playwright.sync_api import expect

from blackjack_api.terminal.storage import token_file, write_secret
from tests.e2e.browser.visitors import PHONE
from tests.support.browser import open_page
from tests.support.servers import ADMIN_PASSWORD, BLACKJACK


def sign_in(browser, server, username, password):
    page = open_page(browser, server)
    page.goto("/admin/accounts/player/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()
    page.locator("#result_list").wait_for()
    return page


def test_a_cashier_credits_from_a_story_and_a_moderator_bans(browser, server, visit, tmp_path, monkeypatch):
    player, operator = server.register(), sign_in(browser, server, "admin", ADMIN_PASSWORD)
    view = player.post("/tables/@me/bet", amount=10)
    while view["phase"] != "betting":
        is_offer = "insurance" in view["you"]["actions"]
        view = player.post("/tables/@me/insurance", take=False) if is_offer else player.post("/tables/@me/stand")
    staff = {}
    for group in ("Cashier", "Moderator"):
        operator.goto("/admin/accounts/player/add/")
        operator.locator("#id_username").fill(name := f"the_{group}_here")
        operator.locator("#id_password").fill("seven green chips")
        operator.get_by_label("Staff").check()
        operator.get_by_label(group).check()
        operator.locator("#id_password").press("Enter")
        operator.locator("#bankroll").wait_for()
        staff[group] = page = sign_in(browser, server, name, "seven green chips")
        page.goto(f"/admin/accounts/player/?q={player.name}")
        page.locator("#result_list").get_by_role("link", name=player.name).click()

    page = staff["Cashier"]
    page.locator("#hands").get_by_role("link", name="1", exact=True).first.click()
    page.get_by_role("link", name=f"Credit {player.name}").click()
    page.get_by_label("Amount").fill("10")
    page.get_by_label("Reason").fill("Lost connection")
    page.get_by_role("button", name="Credit for a round").click()
    expect(page.locator("#ledger")).to_contain_text(f"Round 1 at {view['id']}: Lost connection")

    guest = visit(server, viewport=PHONE).become(player, "/tables/@me")
    guest.expected_errors += ["401", "404"]
    guest.reads("Place your bet")
    page = staff["Moderator"]
    page.get_by_role("link", name="Disable").click()
    page.get_by_label("For how long").select_option("a day")
    page.get_by_label("Message to the player").fill("Mind <b>your</b> words.")
    page.get_by_label("Reason").fill("Third report")
    page.get_by_role("button", name="Disable").click()
    expect(page.locator("#ban")).to_contain_text("Mind <b>your</b> words.")
    guest.is_alerted("Mind <b>your</b> words.")
    guest.page.reload()
    guest.is_alerted("You are banned until")
    guest.page.goto("/#/bankroll")
    guest.click("Get a bankroll")
    guest.is_told("You cannot play until your ban ends.")

    monkeypatch.setenv("BLACKJACK_DATA_DIR", str(tmp_path))
    write_secret(token_file(server.url), player.token)
    game = subprocess.run([BLACKJACK, "play", server.url], input="", capture_output=True, text=True, timeout=90)
    assert "You are banned until" in game.stderr
    assert "Mind <b>your</b> words." in game.stderr
    for each in (operator, *staff.values()):
        each.context.close()
