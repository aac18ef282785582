import pytest
from allauth.mfa.models import Authenticator
from django.test import Client
from django.urls import get_resolver

from accounts.models import Player, Policy
from accounts.players.services.credentials import find_token, revoked_among
from tests.support.callers import Caller, expect_problem
from tests.support.totp import code_for

PASSWORD = "a long password"
SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
CREDENTIALS = {"username": "boss", "password": PASSWORD}


@pytest.fixture
def boss(staff):
    staff.ok("PUT", "/me/password", {"password": PASSWORD})
    return Player.objects.get(username="boss")


@pytest.fixture
def guarded(boss):
    return Authenticator.objects.create(user=boss, type="totp", data={"secret": SECRET})


def require():
    Policy.objects.update_or_create(defaults={"staff_need_second_factor": True})


def post(browser, path, **body):
    return browser.post(f"/api/v1{path}", body, content_type="application/json")


def who(browser):
    return browser.get("/api/v1/sessions/current").json()["username"]


@pytest.mark.parametrize("path", ["/tokens", "/sessions"])
def test_the_password_alone_is_not_enough_and_a_code_works_once(guarded, client, path):
    def reason(**more):
        return expect_problem(post(Client(), path, **CREDENTIALS | more), "not_authenticated")["reason"]

    require()
    code = code_for(SECRET)
    assert reason() == "second_factor_missing"
    assert reason(code="12345") == "second_factor_wrong"
    assert reason(code=code, password="another") == "wrong_credentials"
    answer = post(client, path, **CREDENTIALS, code=f" {code[:3]} {code[3:]}").json()  # as an app shows it
    headers = {"Authorization": f"Bearer {answer['token']}"} if "token" in answer else {}
    assert client.get("/api/v1/me", headers=headers).json()["username"] == "boss"
    assert reason(code=code) == "second_factor_wrong"


def test_guessing_is_stopped_for_all_ways_in_together(guarded, client):
    for _ in range(5):
        expect_problem(post(client, "/tokens", **CREDENTIALS, code="0"), "not_authenticated")
    problem = expect_problem(post(client, "/sessions", **CREDENTIALS, code=code_for(SECRET)), "rate_limited")
    assert problem["reason"] == "too_many_codes"
    client.post("/admin/login/", CREDENTIALS)
    assert "Too many" in client.post("/accounts/second-factor/", {"code": code_for(SECRET)}).text


def test_the_admins_form_is_followed_by_the_second_factor(guarded, client):
    step = client.post("/admin/login/?next=/admin/accounts/player/", CREDENTIALS)
    assert step["Location"] == "/accounts/second-factor/"
    assert who(client) is None
    assert client.get("/admin/").status_code == 302
    assert "Incorrect code" in client.post(step["Location"], {"code": "1"}).text
    assert client.post(step["Location"], {"code": code_for(SECRET)})["Location"] == "/admin/accounts/player/"
    require()
    assert client.get("/admin/").status_code == 200
    assert who(client) == "boss"


def test_once_required_staff_without_one_can_only_set_it_up(boss, client):
    require()
    for path in ("/tokens", "/sessions"):
        assert expect_problem(post(client, path, **CREDENTIALS), "forbidden")["reason"] == "second_factor_not_set_up"
    assert client.post("/admin/login/", CREDENTIALS, follow=True).request["PATH_INFO"] == "/accounts/"
    assert who(client) is None
    assert client.get("/admin/accounts/player/").status_code == 302


def test_the_requirement_reaches_older_tokens_sessions_and_streams(staff, boss, operator, player):
    stream = find_token(staff.token)
    assert revoked_among({stream}) == set()
    require()
    assert staff.refused("not_authenticated", "/me", method="GET")["reason"] == "token_without_second_factor"
    assert revoked_among({stream}) == {stream}
    assert who(operator) is None
    assert operator.get("/admin/").status_code == 302
    assert player.get("/me")
    Player.objects.filter(username=player.name).update(is_staff=True)
    player.refused("not_authenticated", "/me", method="GET")


def test_a_session_that_never_passed_the_factor_cannot_replace_it(guarded, client):
    client.force_login(guarded.user)
    assert client.post("/accounts/authenticator/remove/")["Location"] == "/accounts/login/"
    assert Authenticator.objects.count() == 1
    assert who(client) is None


def test_a_players_password_needs_no_code(player, visitor):
    player.ok("PUT", "/me/password", {"password": PASSWORD})
    Authenticator.objects.create(user=Player.objects.get(username=player.name), type="totp", data={"secret": SECRET})
    require()
    assert Caller(
        visitor.transport, token=visitor.post("/tokens", username=player.name, password=PASSWORD)["token"]
    ).get("/me")


def test_no_page_of_allauth_takes_a_password_or_shows_a_secret_in_the_admin(operator):
    names = get_resolver().reverse_dict
    assert not any(name in names for name in ("account_signup", "account_reset_password", "account_change_password"))
    assert Client().post("/accounts/login/", {"login": "boss", "password": PASSWORD})["Location"] == "/#/sign-in"
    for page in ("mfa/authenticator", "socialaccount/socialaccount", "socialaccount/socialapp", "account/emailaddress"):
        assert operator.get(f"/admin/{page}/").status_code == 404
