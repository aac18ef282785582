"""The notice, maintenance and the site's name reach a page, the terminal and the bots while they run."""

from playwright.sync_api import expect

from blackjack_api.client import Client
from tests.blackjack_api.terminal.conftest import Terminal
from tests.e2e.browser.visitors import PHONE
from tests.support.servers import eventually
from tests.support.stored import table_id

NOTICE = "<b>Back</b> in ten minutes"


def test_all_wait_through_maintenance_and_go_on_by_themselves(site, visit, request, monkeypatch, tmp_path):
    server = site.serve()  # its own, since maintenance would stop the shared one
    monkeypatch.setenv("BLACKJACK_DATA_DIR", str(tmp_path / "terminal"))
    admin = server.admin()
    table, for_bots = admin.open_table(practice=False), admin.open_table(practice=False)
    logo = f"{server.url}/cards/KH.svg"
    admin.patch("/service", name="Card Club", logo=logo, links=[{"name": "House rules", "url": f"{server.url}/docs"}])
    guest = visit(server, table, viewport=PHONE)
    guest.sit_down()
    expect(guest.page.locator(".brand img")).to_have_attribute("src", logo)

    with Client(server.url, admin.token) as client:
        assert client.change_service(maintenance=True, notice={"text": NOTICE}).notice.text == NOTICE
        bots = site.start("bots", "--url", server.url, "--table", table_id(for_bots), "--count", "1", "--rounds", "1")
        game = Terminal([server.url, "--table", "@me"])
        request.addfinalizer(game.close)
        guest.reads("No bets are taken during maintenance.")
        expect(guest.page.locator("#site-notice")).to_have_text(NOTICE)
        expect(guest.button("Bet")).to_be_hidden()
        guest.check_access()
        game.expect("Your name")
        game.type("typist\r")
        game.expect(f"Notice: {NOTICE}")
        game.expect("Waiting for the end of maintenance")
        eventually(lambda: "is under maintenance: the bots wait" in bots.output, 60)
        assert client.change_service(maintenance=False, notice=None).notice is None

    guest.reads("Place your bet.")
    expect(guest.page.locator(".site-notices")).to_have_text("")
    game.expect("Maintenance is over")
    game.expect("Bet 1.00 to")
    assert bots.popen.wait(60) == 0, bots.output
    guest.follow("Leaders")
    expect(guest.page.get_by_role("link", name="House rules")).to_be_visible()
    assert guest.page.title().endswith("· Card Club")
