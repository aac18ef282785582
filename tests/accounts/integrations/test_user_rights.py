import pytest
from django.test import Client

from tables.lobby.services.opening import open_table
from tests.support.callers import Caller

ALL = ["refill", "rename", "open_tables", "pick_game"]
CALLS = [
    ("refill", "POST", "/me/refill", None),
    ("rename", "PATCH", "/me", {"display_name": "Zoë"}),
    ("open_tables", "POST", "/tables", {"name": "Mine", "private": True}),
    ("open_tables", "POST", "/tables", {"name": "Mine", "practice": True}),
    ("pick_game", "POST", "/tables", {"name": "Mine", "private": True, "like": "classic"}),
    ("pick_game", "PATCH", "/tables/@me", {"like": "classic"}),
    ("pick_game", "PATCH", "/tables/@me", {"like": ""}),
]


@pytest.fixture
def phone(app):
    open_table(name="Classic")
    app.patch("/app", starting_bankroll=5)
    return Caller(app.transport, token=app.post("/app/players/ann/tokens")["token"])


@pytest.mark.parametrize(("right", "method", "path", "body"), CALLS)
def test_a_token_needs_the_right_and_the_key_does_not(app, phone, right, method, path, body):
    app.patch("/app", users_may=[each for each in ALL if each != right])
    problem = phone.refused("forbidden", path, body, method)
    assert (problem["reason"], problem["params"]) == ("user_may_not", {"right": right})
    app.acting_for("bob").ok(method, path, body)
    app.patch("/app", users_may=ALL)
    phone.ok(method, path, body)


def test_a_token_with_no_rights_plays_but_reopens_no_table(app, phone):
    assert phone.patch("/tables/@me", client_seed="mine")
    assert phone.post("/tables/@me/bet", amount=1)["round"] == 1
    table = "/tables/" + app.acting_for("ann").post("/tables", name="Mine", private=True)["id"]
    phone.patch(table, status="closed")
    assert phone.refused("forbidden", table, {"status": "open"}, "PATCH")["reason"] == "user_may_not"


def test_me_lists_the_rights_and_a_session_has_its_tokens(app, phone, player):
    app.patch("/app", users_may=["pick_game"])
    browser = Client()
    browser.post("/api/v1/sessions", {}, "application/json", headers={"Authorization": f"Bearer {phone.token}"})
    assert browser.get("/api/v1/me").json()["may"] == phone.get("/me")["may"] == ["pick_game"]
    assert browser.post("/api/v1/me/refill", {}, "application/json").json()["reason"] == "user_may_not"
    assert app.acting_for("ann").get("/me")["may"] == player.get("/me")["may"] == ALL
