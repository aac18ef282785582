import copy

import pytest
from django.test import Client

from accounts.models import App, Player, Token
from tests.support.callers import BASE, Caller


class Browser(Client):
    def __init__(self):
        super().__init__(enforce_csrf_checks=True)
        self.who()

    def who(self):
        return self.get(f"{BASE}/sessions/current").json()["username"]

    def open(self, minted, **more):
        """Returns the username, or the reason for the refusal."""
        body = {"secret": minted["link"].partition("/#/link/")[2], **more}
        headers = {"X-CSRFToken": self.cookies["csrftoken"].value}
        answer = self.post(f"{BASE}/sessions/link", body, "application/json", headers=headers).json()
        return answer.get("reason") or answer["username"]


@pytest.fixture
def minted(app):
    return app.post("/app/players/one/tokens") | app.get("/app/players/one")


def test_a_link_works_in_one_browser_and_not_again_after_signing_out(minted):
    browser = Browser()
    assert browser.open(minted) == browser.open(minted) == browser.who() == minted["username"]
    assert Browser().open(minted) == "link_spent_or_expired"
    browser.delete(f"{BASE}/sessions/current", headers={"X-CSRFToken": browser.cookies["csrftoken"].value})
    assert (browser.open(minted), browser.who()) == ("link_spent_or_expired", None)


def test_the_browser_that_lost_the_response_can_try_again(minted):
    browser = Browser()
    before = copy.deepcopy(browser.cookies)
    browser.open(minted)
    browser.cookies = before
    assert browser.who() is None
    assert browser.open(minted) == browser.who() == minted["username"]


def test_a_request_without_the_csrf_token_spends_nothing(minted, visitor):
    secret = minted["link"].rpartition("/")[2]
    assert visitor.refused("forbidden", "/sessions/link", {"secret": secret})["reason"] == "permission_denied"
    Caller(visitor.transport, token=secret).refused("not_authenticated", "/me", method="GET")
    assert Browser().open(minted) == minted["username"]


def test_another_player_is_signed_out_only_on_request(minted, player):
    browser = Browser()
    browser.force_login(Player.objects.get(username="first"))
    assert (browser.open(minted), browser.who()) == ("signed_in_as_another", "first")
    assert browser.open(minted, replace=True) == browser.who() == minted["username"]


def test_a_users_next_link_needs_no_question_and_outlasts_the_first(app, minted):
    browser = Browser()
    browser.open(minted)
    assert browser.open(app.post("/app/players/one/tokens")) == minted["username"]
    Caller(app.transport, token=minted["token"]).ok("DELETE", "/tokens/current")
    assert browser.who() == minted["username"]


@pytest.mark.parametrize(
    "end",
    [
        lambda: Token.objects.update(expires_at=1),
        lambda: Token.objects.all().delete(),
        lambda: App.objects.update(is_active=False),
    ],
    ids=["expired", "revoked", "app disabled"],
)
def test_a_link_and_its_session_end_with_the_token(app, minted, end):
    browser, unspent = Browser(), app.post("/app/players/one/tokens")
    assert browser.open(minted) == minted["username"]
    end()
    assert (browser.who(), browser.open(minted), Browser().open(unspent)) == (None, *["link_spent_or_expired"] * 2)


def test_a_link_tells_its_holder_of_a_ban_and_is_not_spent(app, minted):
    Player.objects.update(is_active=False)
    assert Browser().open(minted) == "player_disabled"
    Player.objects.update(is_active=True)
    assert Browser().open(minted) == minted["username"]
