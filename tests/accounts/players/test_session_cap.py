from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts.models import Player, SessionOwner
from accounts.players.services import sessions
from tests.accounts.players.test_sessions import CURRENT, SESSIONS, sign_in

PASSWORD = "a good password"


@pytest.fixture(autouse=True)
def cap_of_two(monkeypatch):
    monkeypatch.setattr(sessions, "MAX_PER_PLAYER", 2)


def browser_of(player):
    browser = Client()
    sign_in(browser, player)
    return browser


def signed_in(*browsers):
    return [browser.get(CURRENT).json()["username"] is not None for browser in browsers]


def test_one_more_ends_that_players_oldest(player, other):
    browsers = [browser_of(each) for each in (other, player, player, player)]
    assert signed_in(*browsers) == [True, False, True, True]


def test_signing_in_again_renews_a_browsers_place(player):
    first, second = browser_of(player), browser_of(player)
    sign_in(first, player)
    assert signed_in(first, second) == [True, True]
    assert signed_in(first, second, browser_of(player)) == [True, False, True]


def test_a_browser_counts_for_who_signed_in_last(player, other):
    first, shared = browser_of(player), browser_of(player)
    sign_in(shared, other)
    assert signed_in(first, shared, browser_of(player)) == [True, True, True]


def test_sessions_that_ended_or_expired_take_no_place(player):
    first = browser_of(player)
    browser_of(player).delete(CURRENT)
    assert SessionOwner.objects.count() == 1
    Session.objects.filter(pk=browser_of(player).session.session_key).update(expire_date=timezone.now())
    assert signed_in(first, browser_of(player)) == [True, True]


def test_a_session_of_an_earlier_release_goes_on(player):
    old = browser_of(player)
    SessionOwner.objects.all().delete()
    assert signed_in(old, *(browser_of(player) for _ in range(3))) == [True, False, True, True]


def test_the_admins_login_and_its_change_of_password_count(db):
    def log_in(password):
        browser = Client()
        browser.post("/admin/login/", {"username": "boss", "password": password})
        return browser

    Player.objects.create_superuser("boss", PASSWORD)
    browsers = [log_in(PASSWORD) for _ in range(3)]
    assert signed_in(*browsers) == [False, True, True]
    new = "another good one"
    browsers[2].post("/admin/password_change/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert signed_in(browsers[2], log_in(new)) == [True, True]
    assert signed_in(browsers[2], log_in(new)) == [False, True]


def test_the_oldest_session_can_repeat_a_change_of_password_within_the_cap(player):
    browser, _ = browser_of(player), browser_of(player)
    old_cookie = browser.cookies["sessionid"].value
    for _ in range(4):
        browser.cookies["sessionid"] = old_cookie
        assert browser.put("/api/v1/me/password", {"password": PASSWORD}, "application/json").status_code == 204
    assert (signed_in(browser), Session.objects.count()) == ([True], 2)


def test_sign_ins_at_once_leave_a_hundred(server):
    bearer = {"Authorization": f"Bearer {server.register().token}"}
    with httpx.Client(trust_env=False, timeout=60) as http, ThreadPoolExecutor(8) as threads:

        def send(method, path, headers):
            return http.send(httpx.Request(method, server.url + path, headers=headers))  # without the jar's cookies

        keys = list(threads.map(lambda _: send("POST", SESSIONS, bearer).cookies["sessionid"], range(130)))
        names = [send("GET", CURRENT, {"Cookie": f"sessionid={key}"}).json()["username"] for key in keys]
    assert names.count(None) == 30
