"""A change of a table checks a session in one query of its own. It must agree with Django's check of any other."""

import gzip
import json
from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Player, SessionOwner, Token
from tests.support.callers import BASE

GZIP = {"Accept-Encoding": "gzip, deflate, br, zstd"}


@pytest.fixture
def browser(player):
    client = Client(enforce_csrf_checks=True)
    assert client.post(f"{BASE}/sessions", headers={"Authorization": f"Bearer {player.token}"}).status_code == 201
    return client


def post(browser, path, **headers):
    headers = {"X-CSRFToken": browser.cookies["csrftoken"].value} | headers
    return browser.post(BASE + path, "{}", "application/json", headers=headers)


def change_session(**changes):
    row = Session.objects.get()
    Session.objects.update(session_data=SessionStore().encode(row.get_decoded() | changes))


@pytest.mark.parametrize("ended_before", [False, True])
def test_one_query_finds_the_session_and_its_player(player, browser, ended_before):
    table = player.open_table()
    if ended_before:
        Player.objects.update(sessions_ended_at=timezone.now())
        change_session(_auth_user_hash=Player.objects.get(username=player.name).get_session_auth_hash())
    with CaptureQueriesContext(connection) as queries:
        assert post(browser, f"{table}/join").json()["seats"][0]["player"] == player.name
    (about_sessions,) = [each["sql"] for each in queries if "django_session" in each["sql"]]
    assert "accounts_player" in about_sessions


ENDINGS = {
    "expired": lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
    "new password": lambda: Player.objects.update(password="another"),
    "sessions ended": lambda: Player.objects.update(sessions_ended_at=timezone.now()),
    "banned": lambda: Player.objects.update(is_active=False),
    "token gone": lambda: Token.objects.all().delete(),
    "not signed in": lambda: change_session(_auth_user_id="0"),
    "unknown backend": lambda: change_session(_auth_user_backend="gone.Backend"),
    "forged": lambda: Session.objects.update(session_data="forged"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_that_has_ended_changes_no_table(player, browser, ending):
    table = player.open_table()
    ENDINGS[ending]()
    assert post(browser, f"{table}/join").status_code == 401


def test_a_change_needs_the_csrf_token(player, browser):
    assert post(browser, f"{player.open_table()}/join", **{"X-CSRFToken": "x" * 32}).status_code == 403


def test_a_session_with_no_recorded_owner_still_plays(player, browser):
    SessionOwner.objects.all().delete()
    assert post(browser, f"{player.open_table()}/join").status_code == 200


def test_only_the_answer_to_a_browsers_own_change_is_compressed(player, browser):
    table = player.open_table()
    joined = post(browser, f"{table}/join", **GZIP)
    assert json.loads(gzip.decompress(joined.content))["you"]["seat"] == 1
    assert (joined["Content-Encoding"], int(joined["Content-Length"])) == ("gzip", len(joined.content))
    others = [
        post(browser, f"{table}/hit", **GZIP),
        browser.get(BASE + table, headers=GZIP),
        post(browser, f"{table}/leave"),
        player.send("POST", f"{table}/join", headers=GZIP),
    ]
    assert [(each.status_code, each.has_header("Content-Encoding")) for each in others] == [
        (409, False),
        *[(200, False)] * 3,
    ]
