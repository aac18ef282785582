import pytest
from django.test import Client

from accounts.models import Player
from tests.support.callers import expect_problem

SESSIONS, CURRENT = "/api/v1/sessions", "/api/v1/sessions/current"
CREDENTIALS = {"username": "Known", "password": "a good password"}
VISITOR = {"username": None, "display_name": None, "has_password": False}


@pytest.fixture
def browser(db):
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def known(visitor):
    return visitor.register("known", password=CREDENTIALS["password"])


def csrf(browser):
    return {"X-CSRFToken": browser.cookies["csrftoken"].value}


def sign_in(browser, player):
    return browser.post(SESSIONS, {}, "application/json", headers={"Authorization": f"Bearer {player.token}"})


def session_of(name, *, has_password):
    named = {"username": name, "display_name": name}
    return named | {"has_password": has_password, "guest": not has_password, "recovering": False}


def test_a_token_opens_a_session_for_a_year(browser, player):
    assert browser.get(CURRENT).json() == VISITOR
    assert sign_in(browser, player).json() == session_of("first", has_password=False)
    cookie = browser.cookies["sessionid"]
    assert (cookie["max-age"], cookie["httponly"], cookie["samesite"]) == (365 * 24 * 3600, True, "Lax")
    assert browser.get("/api/v1/me").json()["username"] == "first"


def test_signing_out_needs_the_csrf_token_and_ends_the_session_on_the_server(browser, player):
    sign_in(browser, player)
    key = browser.cookies["sessionid"].value
    expect_problem(browser.delete(CURRENT), "forbidden")
    assert browser.delete(CURRENT, headers=csrf(browser)).status_code == 204
    browser.cookies["sessionid"] = key
    assert browser.get(CURRENT).json() == VISITOR


def test_another_site_cannot_sign_a_browser_in(browser, known):
    browser.get(CURRENT)
    for headers in ({}, {"X-CSRFToken": "x" * 32}, csrf(browser) | {"Origin": "https://elsewhere.example"}):
        expect_problem(browser.post(SESSIONS, CREDENTIALS, "application/json", headers=headers), "forbidden")
    assert browser.get(CURRENT).json() == VISITOR
    answer = browser.post(SESSIONS, CREDENTIALS, "application/json", headers=csrf(browser))
    assert answer.json() == session_of("known", has_password=True)


@pytest.mark.parametrize(
    ("body", "code"),
    [(CREDENTIALS | {"password": "guess"}, "not_authenticated"), ({"username": "known"}, "invalid")],
)
def test_bad_credentials(browser, known, body, code):
    browser.get(CURRENT)
    expect_problem(browser.post(SESSIONS, body, "application/json", headers=csrf(browser)), code)
    assert browser.get(CURRENT).json() == VISITOR


def test_a_token_never_opens_the_admin(browser, known):
    Player.objects.update(is_staff=True)
    expect_problem(sign_in(browser, known), "forbidden")
    assert browser.get("/admin/").status_code == 302


def test_a_new_password_keeps_this_session_and_ends_the_others(browser, player):
    elsewhere = Client()
    sign_in(browser, player)
    sign_in(elsewhere, player)
    browser.put("/api/v1/me/password", {"password": "a good password"}, "application/json", headers=csrf(browser))
    assert browser.get(CURRENT).json() == session_of("first", has_password=True)
    assert elsewhere.get(CURRENT).json() == VISITOR


def test_a_proxys_own_credentials_are_not_taken_for_ours(browser, player):
    basic = {"Authorization": "Basic dXNlcjpwYXNz"}
    assert browser.get("/api/v1/tables", headers=basic).status_code == 200
    expect_problem(browser.get("/api/v1/me", headers=basic), "not_authenticated")
    sign_in(browser, player)
    joined = browser.post(
        f"/api/v1{player.open_table()}/join", headers=basic | csrf(browser), content_type="text/plain"
    )
    assert joined.json()["seats"][0]["player"] == "first"
    expect_problem(browser.get("/api/v1/tables", headers={"Authorization": player.token}), "not_authenticated")


@pytest.mark.parametrize("current", [None, CREDENTIALS["password"]])
def test_a_new_password_survives_lost_answers_and_their_cookies(browser, visitor, current):
    def put(**body):
        browser.cookies["sessionid"] = old_cookie
        return browser.put("/api/v1/me/password", body, "application/json", headers=csrf(browser))

    player = visitor.register("careful", password=current)
    sign_in(browser, player)
    old_cookie, change = browser.cookies["sessionid"].value, {"password": "the new one", "current_password": current}
    assert put(**change).status_code == 204
    browser.cookies["sessionid"] = old_cookie
    assert browser.get(CURRENT).json() == VISITOR
    expect_problem(put(password="a thief's", current_password=current), "invalid")
    assert [put(**change).status_code for _ in range(2)] == [204, 204]
    assert browser.get(CURRENT).json() == session_of("careful", has_password=True)
    assert browser.cookies["sessionid"]["max-age"] == 365 * 24 * 3600
