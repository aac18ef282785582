"""A cashier starts a season, and a player finds it on the leaderboard, in real Chromium."""

from playwright.sync_api import expect

from blackjack_api.client import Client
from tests.e2e.browser.visitors import PHONE
from tests.support.browser import open_page
from tests.support.servers import ADMIN_PASSWORD


def test_a_season_from_the_admin_to_the_leaderboard(browser, site, visit):
    server = site.serve()  # its own, since a season changes everyone's bankroll
    with Client(server.url, server.admin().token) as client:
        winter = client.start_season("Winter")
        assert [each.id for each in client.seasons()] == [winter.id]
    player = server.register()
    server.register("cashier").ok("PUT", "/me/password", {"password": ADMIN_PASSWORD})
    site.query("UPDATE accounts_player SET is_staff = TRUE WHERE username = 'cashier'")
    site.query(
        "INSERT INTO accounts_player_groups (player_id, group_id) SELECT player.id, stock.id"
        " FROM accounts_player player, auth_group stock WHERE username = 'cashier' AND stock.name = 'Cashier'"
    )
    page = open_page(browser, server)
    page.goto("/admin/accounts/season/add/")
    page.get_by_label("Username").fill("cashier")
    page.get_by_label("Password").fill(ADMIN_PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("Name:").fill("Spring")
    page.get_by_label("Bankroll:").fill("250")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("The season Winter ends now")).to_be_visible()
    page.get_by_role("button", name="Start a season").dblclick()
    expect(page.locator(".field-progress")).to_contain_text("Done", timeout=20_000)
    page.context.close()
    assert player.get("/me")["bankroll"] == "250.00"
    assert [each["name"] for each in player.all_of("/seasons")] == ["Spring", "Winter"]

    page = visit(server, "/leaderboard", viewport=PHONE).page
    page.get_by_role("link", name="Season", exact=True).click()
    expect(page.get_by_text("Spring, since")).to_be_visible()
    page.get_by_role("link", name="The season before").click()
    expect(page.get_by_text("Winter, from")).to_be_visible()
