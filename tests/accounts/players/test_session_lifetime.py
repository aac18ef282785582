"""When a session ends with its token, when it outlasts it, and how it is renewed."""

import time
from datetime import timedelta
from importlib import import_module

import httpx
import pytest
from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Player, SessionOwner, Token
from accounts.players.services import credentials
from accounts.players.services.revocation import TOKEN_ID
from tests.accounts.players.test_session_cap import PASSWORD, browser_of, signed_in
from tests.accounts.players.test_sessions import CURRENT, SESSIONS, sign_in
from tests.support.callers import Caller, expect_problem
from tests.support.forms import submit
from tests.support.streams import open_stream

HANDOVER = f"{CURRENT}/token"
YEAR = 365 * 24 * 3600


@pytest.fixture
def member(visitor):
    return visitor.register("member", password=PASSWORD)


def another_token(member):
    return Caller(member.transport, token=member.post("/tokens", username=member.name, password=PASSWORD)["token"])


def by_password(member, browser=None):
    browser = browser or Client()
    assert browser.post(SESSIONS, {"username": member.name, "password": PASSWORD}).status_code == 201
    return browser


def as_of_an_earlier_release(browser):
    """Such a session holds only Django's own keys, and this one has a day to live."""
    row = Session.objects.filter(pk=browser.session.session_key)
    content = {key: value for key, value in row.get().get_decoded().items() if key.startswith("_")}
    row.update(session_data=SessionStore().encode(content), expire_date=timezone.now() + timedelta(days=1))
    return browser


@pytest.mark.parametrize("way", ["itself", "by its id", "one too many"])
def test_revoking_a_token_ends_its_sessions_and_no_others(member, other, way, monkeypatch):
    first, spare = Token.objects.get(player__username="member"), another_token(member)
    browsers = [browser_of(member), browser_of(member), browser_of(spare), by_password(member), browser_of(other)]
    if way == "one too many":
        monkeypatch.setattr(credentials, "MAX_PER_PLAYER", 2)
        another_token(member)
    elif way == "itself":
        member.ok("DELETE", "/tokens/current")
    else:
        spare.ok("DELETE", f"/tokens/{first.pk}")
    assert signed_in(*browsers) == [False, False, True, True, True]


def test_the_operator_ends_them_too(operator, player):
    browser = browser_of(player)
    submit(operator, f"/admin/accounts/player/{Player.objects.get(username='first').pk}/revoke-tokens/", reason="Lost")
    assert signed_in(browser) == [False]


def test_the_session_of_a_player_who_became_staff_loses_the_admin_too(player):
    browser = browser_of(player)
    Player.objects.update(is_staff=True)
    player.ok("DELETE", "/tokens/current")
    assert browser.get("/admin/").status_code == 302


def test_a_session_that_was_saved_after_its_token_had_gone_is_refused(player):
    browser = browser_of(player)
    Token.objects.all().delete()
    assert signed_in(browser) == [False]


def test_a_password_frees_a_session_from_its_token_but_no_copy_of_its_cookie(member):
    browser, copy = browser_of(member), Client()
    copy.cookies["sessionid"] = browser.cookies["sessionid"].value
    by_password(member, browser)
    member.ok("DELETE", "/tokens/current")
    assert signed_in(browser, copy) == [True, False]


def test_a_guest_hands_over_from_the_token_to_one_session(player):
    browser, elsewhere = browser_of(player), browser_of(player)
    assert [browser.delete(HANDOVER).status_code for _ in range(2)] == [204, 204]
    player.refused("not_authenticated", "/me", method="GET")
    assert signed_in(browser, elsewhere) == [True, False]


def test_nobody_else_hands_over(member, app):
    user = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    for caller in (member, user):
        expect_problem(browser_of(caller).delete(HANDOVER), "forbidden")
        assert caller.get("/me")


def test_another_site_cannot_hand_over(player):
    sign_in(browser := Client(enforce_csrf_checks=True), player)
    expect_problem(browser.delete(HANDOVER), "forbidden")


def test_an_earlier_releases_session_ends_with_any_token_that_may_have_opened_it(member, other):
    old, unrelated = (as_of_an_earlier_release(browser_of(each)) for each in (member, other))
    SessionOwner.objects.filter(player__username="member").delete()  # as in 0.1.0
    import_module("accounts.migrations.0013_owners_of_older_sessions").record_owners(apps, None)
    another_token(member).ok("DELETE", "/tokens/current")
    assert signed_in(old, unrelated) == [True, True]
    assert TOKEN_ID not in old.session
    member.ok("DELETE", "/tokens/current")
    assert signed_in(old, unrelated) == [False, True]


@pytest.mark.parametrize("ending", ["revoked", "app's, revoked", "app's, expired", "app's, deleted"])
def test_the_sessions_stream_ends_with_the_token(server, ending):
    if ending == "revoked":
        player = server.register()
    else:
        app = server.add_app()[0]
        player = Caller(server.http, token=app.post("/app/players/one/tokens")["token"])
    name = player.get("/me")["username"]
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        Caller(browser, token=player.token).post("/sessions")
        with open_stream(Caller(browser), "/tables/classic") as frames:
            next(frames)
            if "revoked" in ending:
                player.ok("DELETE", "/tokens/current")
            elif "deleted" in ending:
                app.ok("DELETE", "/app/players/one")
            else:
                owner = f"SELECT id FROM accounts_player WHERE username = '{name}'"
                server.site.query(f"UPDATE accounts_token SET expires_at = 1 WHERE player_id = ({owner})")
            list(frames)  # returns only once the server has ended the stream
        Caller(browser).refused("not_authenticated", "/me", method="GET")


def is_renewed(browser, path="/api/v1/me"):
    before = Session.objects.get(pk=browser.session.session_key).expire_date
    with CaptureQueriesContext(connection) as queries:
        response = browser.get(path)
    assert response.status_code == 200
    if "sessionid" not in response.cookies:
        assert not [each for each in queries if each["sql"].startswith('UPDATE "django_session"')]
        return False
    after = Session.objects.get(pk=browser.session.session_key).expire_date
    assert after > max(before, timezone.now() + timedelta(days=364))
    assert (response.cookies["sessionid"]["max-age"], "csrftoken" in response.cookies) == (YEAR, True)
    return True


def two_days_pass(monkeypatch):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 2 * 24 * 3600)


def test_a_session_in_use_is_renewed_once_a_day(player, monkeypatch):
    browser = browser_of(player)
    assert not is_renewed(browser)
    two_days_pass(monkeypatch)
    assert not is_renewed(browser, "/api/v1/tables/@me?wait=1")
    assert [is_renewed(browser) for _ in range(2)] == [True, False]
    player.ok("DELETE", "/tokens/current")
    assert signed_in(browser) == [False]


def test_an_earlier_releases_session_is_renewed_at_its_first_use(player):
    assert is_renewed(as_of_an_earlier_release(browser_of(player)))


def test_the_sessions_of_staff_and_of_an_apps_player_keep_their_end(operator, app, monkeypatch):
    user = browser_of(Caller(app.transport, token=app.post("/app/players/one/tokens")["token"]))
    two_days_pass(monkeypatch)
    assert [is_renewed(operator), is_renewed(user)] == [False, False]
