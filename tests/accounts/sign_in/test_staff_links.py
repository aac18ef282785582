import re

import pytest
from django.test import Client

from accounts.models import Player, Token
from tests.support.callers import expect_problem
from tests.support.forms import submit
from tests.support.operators import employ, player_page


def make_link(operator, player):
    page = submit(operator, player_page(player, "sign-in-link"), reason="Lost their phone")
    return re.search(r"/#/link/(\w+)", page.text)[1]


def open_link(secret):
    browser = Client(enforce_csrf_checks=True)
    browser.get("/api/v1/sessions/current")
    return browser, send(browser, "post", "/sessions/link", secret=secret)


def send(browser, method, path, **body):
    headers = {"X-CSRFToken": browser.cookies["csrftoken"].value}
    return getattr(browser, method)(f"/api/v1{path}", body, content_type="application/json", headers=headers)


def test_a_link_works_once_and_replaces_a_lost_password_once(operator, player, visitor):
    player.ok("PUT", "/me/password", {"password": "a lost password"})
    earlier, secret = make_link(operator, player), make_link(operator, player)
    expect_problem(open_link(earlier)[1], "forbidden")
    browser, answer = open_link(secret)
    assert (answer.json()["username"], answer.json()["recovering"]) == (player.name, True)
    expect_problem(open_link(secret)[1], "forbidden")
    assert send(browser, "put", "/me/password", password="a new password").status_code == 204
    assert visitor.post("/tokens", username=player.name, password="a new password")
    expect_problem(send(browser, "put", "/me/password", password="a third password"), "invalid")


@pytest.mark.parametrize("change", [{"is_staff": True}, {"is_active": False}, None])
def test_a_link_is_no_use_to_staff_or_the_banned_or_after_its_day(operator, player, change):
    secret = make_link(operator, player)
    if change:
        Player.objects.filter(username=player.name).update(**change)
    else:
        Token.objects.filter(link_digest__isnull=False).update(expires_at=1)
    expect_problem(open_link(secret)[1], "forbidden")


def test_who_may_make_one_and_for_whom(operator, staff, player, other):
    assert "get round the second factor" in operator.get(player_page(staff, "sign-in-link")).text
    assert employ(other, group="Moderator").get(player_page(player, "sign-in-link")).status_code == 403


def test_a_player_can_be_added_without_a_password(operator):
    submit(operator, "/admin/accounts/player/add/", username="newcomer", password="")
    assert not Player.objects.get(username="newcomer").has_usable_password()
    assert (
        "Staff need a password" in submit(operator, "/admin/accounts/player/add/", username="aide", is_staff="on").text
    )
