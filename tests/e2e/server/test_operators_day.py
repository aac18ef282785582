import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, open_page
from tests.support.servers import ADMIN_PASSWORD

NAME = "<script>alert(1)</script>"
REASON = "=1+1 <img src=x onerror=alert(2)>"


def deal_a_live_hand(player, table):
    while not player.post(f"{table}/bet", amount=10)["turn"]:
        pass  # a natural ends a round at the deal


@pytest.mark.slow
def test_an_operators_day(site):
    server, table = site.serve(), "/tables/club"
    player = server.register("guest")
    with chromium() as browser:
        page = open_page(browser, server)

        def picture(name):
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}.png", full_page=True)

        def act(label, **values):
            page.get_by_role("link", name=label, exact=True).click()
            for field, value in {"Reason": REASON, **values}.items():
                page.get_by_label(field).fill(value)
            picture(label)
            page.get_by_role("button", name=label).click()
            expect(page.locator(".messagelist")).to_contain_text("done")

        page.goto("/admin/tables/table/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(ADMIN_PASSWORD)
        page.get_by_role("button", name="Log in").click()

        page.get_by_role("link", name="Add table").first.click()
        page.get_by_role("link", name="Relaxed").click()
        page.get_by_label("Name").fill(NAME)
        page.get_by_label("Id:", exact=True).fill("club")
        picture("new table")
        page.get_by_role("button", name="Save", exact=True).click()

        page.locator("#result_list").get_by_role("link", name=NAME).click()
        player.post(f"{table}/join")
        deal_a_live_hand(player, table)
        expect(page.get_by_alt_text("a card face down")).to_have_count(1)
        expect(page.locator(".awaited")).to_contain_text("guest")
        picture("live")

        page.get_by_role("link", name="Rules").click()
        page.get_by_label("Blackjack pays").select_option("6:5")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".messagelist")).to_contain_text("waits for the next round")
        picture("floor")
        assert player.get(table)["rules"]["blackjack_pays"] == "3:2"
        assert player.post(f"{table}/stand")["rules"]["blackjack_pays"] == "6:5"

        page.goto("/admin/accounts/player/?q=guest")
        page.locator("#result_list").get_by_role("link", name="guest").click()
        act("Credit or debit", Amount="25.50")
        expect(page.locator("#content")).to_contain_text(REASON)
        picture("player")
        assert player.get("/me")["bankroll"] == "925.50"

        deal_a_live_hand(player, table)
        in_play = player.get("/me")["in_play"]
        page.goto("/admin/tables/table/club/live/")
        act("Void the round")
        assert player.get(table)["seats"][0]["stake"] == in_play
        page.get_by_role("link", name="Rounds").last.click()
        page.locator("#result_list tbody a").first.click()
        expect(page.locator("#story")).to_contain_text("guest is refunded")
        picture("round")

        page.goto("/admin/tables/table/club/live/")
        act("Close")
        page.get_by_role("link", name="Who did what").last.click()
        expect(page.locator("#change-history")).to_contain_text(f"to closed. Reason: {REASON}")
        page.goto("/admin/tables/daytally/")
        expect(page.locator("#content")).to_contain_text(NAME)
        picture("report")
        assert page.errors == []
    assert (player.get("/me")["in_play"], player.get(table)["status"]) == ("0.00", "closed")
    audit = site.run("audit")
    assert audit.returncode == 0, audit.stdout + audit.stderr
