import pytest

from accounts.models import Token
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
    visitor.register("keeper", password="right")
    visitor.refused("not_authenticated", "/tokens", {"username": username, "password": "wrong"})


@pytest.mark.parametrize("header", ["Bearer {}", "Token {}", "bearer  {} "])
def test_both_schemes_work(visitor, player, header):
    assert visitor.send("GET", "/me", headers={"Authorization": header.format(player.token)}).status_code == 200


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Basic YTpi", "Bearer \xe9"])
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
