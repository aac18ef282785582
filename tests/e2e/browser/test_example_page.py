import re
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_page
from tests.support.servers import ROOT, Process


@pytest.mark.slow
def test_a_page_on_another_origin_plays_live_without_the_key_and_outlasts_its_token(server, browser):
    app = server.add_app()[0]
    command = [sys.executable, ROOT / "examples/page/server.py", server.url, "0"]
    site = Process(server.site, command, server.site.environment | {"APP_KEY": app.token, "NO_PROXY": "*"})
    page, sent = open_page(browser, server), []
    try:
        page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
        page.goto(site.wait_for(r"Open (\S+)")[1])
        status = page.get_by_role("status")
        expect(status).to_have_text("Place your bet.")
        (table,) = app.all_of("/tables")
        app.patch(f"/tables/{table['id']}", rules={"seats": 1, "pause_seconds": 0})
        page.get_by_role("button", name="Bet 10").click()
        while not status.filter(has_text="Your last round").count():
            expect(status).to_contain_text(re.compile("Your (turn|last round)"))
            if (move := page.get_by_role("button", name=re.compile("Stand|No insurance"))).count():
                pressed = move.element_handle()
                pressed.click()
                pressed.wait_for_element_state("hidden")
        (user,) = app.all_of("/app/players")
        expect(status).to_have_text(f"Your last round: {float(user['bankroll']) - 1000:.2f}.")
        page.wait_for_function("document.images[0].naturalWidth > 0")
        assert page.errors == []

        server.site.query(
            "UPDATE accounts_token SET expires_at = 1 WHERE expires_at IS NOT NULL AND player_id IN"
            f" (SELECT id FROM accounts_player WHERE username = '{user['username']}')"
        )
        expect(status).to_have_text("Connecting…")
        expect(status).to_contain_text("Your last round")
        assert any("ticket=" in each for each in sent)
        assert not any(app.token in each for each in sent)
    finally:
        page.context.close()
        site.kill()
