"""Names lead to players, and a round's story leads to a credit."""

import html
import re
from urllib.parse import urljoin

import pytest

from tests.support.admin_pages import last_logged
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.operators import adjust, employ, player_page
from tests.support.stored import real_table


@pytest.fixture
def played(operator, staff, player, app):
    table = real_table(staff, "TH 9C 9S 8D")
    player.patch("/me", display_name="Lucky")
    sit_and_bet(table, player)
    player.post(f"{table}/stand")
    player.post("/tables", name="Ours", private=True, like="test")
    app.ok("PUT", "/app/players/one", {})
    adjust(operator, player, "5")
    return table


def links(page):
    found = re.findall(r'<a [^>]*href="([^"#]+)"[^>]*>(.*?)</a>', page.text, re.DOTALL)
    return [(urljoin(page.wsgi_request.path, html.unescape(url)), text) for url, text in found]


def follow(browser, page, pattern):
    return browser.get(next(url for url, _ in links(page) if re.search(pattern, url)), follow=True)


def test_a_cashier_gets_from_a_name_at_a_table_to_the_story_and_credits_from_there(played, visitor, player, other):
    cashier = employ(visitor.register("till"), group="Cashier")
    page = cashier.get("/admin/accounts/player/?q=lucky")
    for pattern in (r"player/\d+/change", r"hand/\?player", r"since=", r"round/at/", r"/credit/"):
        page = follow(cashier, page, pattern)
    assert "round 1 at test, in which their net was 10.00" in page.text
    url = page.wsgi_request.get_full_path()
    assert "Give 1 to 183 characters" in submit(cashier, url, amount="10", reason="x" * 184).text
    assert submit(cashier, url, amount="10", reason="Lost connection").status_code == 302
    assert player.get("/me/ledger")["results"][0]["reason"] == "Round 1 at test: Lost connection"
    assert (
        last_logged()[2] == "Credited 10.00: bankroll from 905.00 to 915.00. Reason: Round 1 at test: Lost connection"
    )
    assert "already has 1 adjustment for this round" in cashier.get(url).text
    for wrong in (url.replace(player_page(player, "credit"), player_page(other, "credit")), url + "x"):
        assert "did not play that round" in submit(cashier, wrong, amount="10", reason="Mistake").text


def test_names_are_links_only_for_those_who_may_see_players(played, operator, player, other):
    pages = ["table/test/live/", "round/at/test/1/", "hand/", "bet/", "seat/", "table/?kind=private"]
    pages = [f"/admin/tables/{each}" for each in pages] + ["/admin/accounts/transfer/", "/admin/accounts/account/"]
    models = ("table", "round", "hand", "bet", "seat", "transfer", "account", "logentry")
    clerk = employ(other, permissions=[f"view_{each}" for each in models])
    for url in pages:
        assert (player_page(player), "first") in links(operator.get(url, follow=True)), url
        assert "/accounts/player/" not in clerk.get(url, follow=True).text, url
    submit(operator, "/admin/tables/table/test/unseat/", player="first", reason="Rude")
    assert (player_page(player), "first") in links(operator.get("/admin/admin/logentry/?q=rude"))
    assert "/accounts/player/" not in clerk.get("/admin/admin/logentry/").text
