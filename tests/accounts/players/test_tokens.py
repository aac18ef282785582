import pytest

from accounts.models import Player, Token
from tests.support.callers import Caller


def test_a_password_gets_another_token_and_each_is_revoked_alone(visitor):
    first = visitor.register("Keeper", password=" open sesame")
    second = Caller(
        visitor.transport, token=visitor.post("/tokens", username="keeper", password=" open sesame")["token"]
    )
    assert first.send("DELETE", "/tokens/current").status_code == 204
    first.refused("not_authenticated", "/me", method="GET")
    assert second.get("/me")["username"] == "Keeper"


@pytest.mark.parametrize("username", ["keeper", "first", "nobody"])
def test_a_wrong_password_tells_nothing_more(visitor, player, username):
    visitor.register("keeper", password="a good password")
    visitor.refused("not_authenticated", "/tokens", {"username": username, "password": "wrong"})


@pytest.mark.parametrize("header", ["Bearer {}", "Token {}", "bearer  {} "])
def test_both_schemes_work(visitor, player, header):
    assert visitor.send("GET", "/me", headers={"Authorization": header.format(player.token)}).status_code == 200


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "bj_without_a_scheme", "Bearer \xe9"])
def test_a_bad_header_is_refused_even_where_none_is_needed(visitor, header):
    response = visitor.send("GET", "/tables", headers={"Authorization": header})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_tokens_are_stored_hashed(player):
    assert player.token not in str(Token.objects.values().get())


def test_a_session_needs_the_csrf_token_to_change_anything(visitor, operator):
    browser = visitor.transport._client
    browser.cookies = operator.cookies
    assert visitor.get("/me")["username"] == "boss"
    assert "CSRF" in visitor.refused("forbidden", "/tables", {"name": "T"})["detail"]
    browser.cookies["csrftoken"] = "t" * 32
    assert visitor.send("POST", "/tables", {"name": "T"}, {"X-CSRFToken": "t" * 32}).status_code == 201


def test_tokens_are_listed_and_revoked_by_their_own_player(visitor, other):
    keeper = visitor.register("keeper", password="a good password")
    spare = Caller(
        visitor.transport, token=keeper.post("/tokens", username="keeper", password="a good password")["token"]
    )
    newer, older = keeper.all_of("/tokens")
    assert (newer["current"], older["current"], newer["prefix"]) == (False, True, spare.token[:9])
    other.refused("not_found", f"/tokens/{newer['id']}", method="DELETE")
    keeper.ok("DELETE", f"/tokens/{newer['id']}")
    spare.refused("not_authenticated", "/me", method="GET")
    assert spare.post("/tokens", username="keeper", password="a good password")["token"]


def test_a_password_is_set_freely_and_changed_only_with_the_old_one(player, visitor):
    player.ok("PUT", "/me/password", {"password": "password one"})
    spare = Caller(visitor.transport, token=visitor.post("/tokens", username="first", password="password one")["token"])
    for wrong in ({}, {"current_password": "password two"}):
        player.refused("invalid", "/me/password", {"password": "password two", **wrong}, method="PUT")
    player.ok("PUT", "/me/password", {"password": "password two", "current_password": "password one"})
    spare.refused("not_authenticated", "/me", method="GET")
    visitor.refused("not_authenticated", "/tokens", {"username": "first", "password": "password one"})
    assert player.get("/me")["username"] == "first"


def test_staff_need_a_good_password(staff):
    assert "too short" in staff.refused("invalid", "/me/password", {"password": "one"}, method="PUT")["detail"]


def test_a_disabled_player_is_out_at_once(visitor, operator, staff):
    staff.ok("PUT", "/me/password", {"password": "a good password"})
    Player.objects.update(is_active=False)
    staff.refused("not_authenticated", "/me", method="GET")
    visitor.refused("not_authenticated", "/tokens", {"username": "boss", "password": "a good password"})
    assert operator.get("/api/v1/me").status_code == 401


def test_one_token_too_many_revokes_the_oldest(visitor, monkeypatch):
    monkeypatch.setattr("accounts.players.services.credentials.MAX_PER_PLAYER", 2)
    keeper = visitor.register("keeper", password="a good password")
    for status in (200, 401):
        visitor.post("/tokens", username="keeper", password="a good password")
        assert keeper.send("GET", "/me").status_code == status


def test_setting_a_password_can_be_repeated_and_then_revokes_nothing(visitor, player):
    for body in ({"password": "password one"}, {"password": "password two", "current_password": "password one"}):
        player.ok("PUT", "/me/password", body)
        since = visitor.post("/tokens", username="first", password=body["password"])["token"]
        player.ok("PUT", "/me/password", body)
        assert visitor.send("GET", "/me", headers={"Authorization": f"Bearer {since}"}).status_code == 200
    player.refused("invalid", "/me/password", {"password": "password one"}, "PUT")
