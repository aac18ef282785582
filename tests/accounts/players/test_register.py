from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F

from accounts.models import Player, Policy, Token
from tests.support.callers import Caller

KEY = {"Idempotency-Key": "twenty-characters-20"}


def test_a_new_player_has_a_grant_in_the_ledger(visitor):
    response = visitor.send("POST", "/players", {"username": " Player_1 "})
    visitor.token = response.json()["token"]
    assert (response.status_code, response.json()["username"], response.json()["bankroll"]) == (
        201,
        "Player_1",
        "1000.00",
    )
    (line,) = visitor.all_of("/me/ledger")
    assert (line["kind"], line["amount"], line["balance"], line["table"]) == ("grant", "1000.00", "1000.00", None)


def test_a_name_is_taken_in_every_case(visitor, player):
    assert "taken" in visitor.refused("invalid", "/players", {"username": "FIRST"})["errors"]["username"][0]


@pytest.mark.parametrize("name", ["", "two words", "f\u0456rst", "a" * 33, "-dash", "<b>", "a\x00", 7, None])
def test_a_name_is_short_plain_ascii(visitor, name):
    assert list(visitor.refused("invalid", "/players", {"username": name})["errors"]) == ["username"]


@pytest.mark.parametrize(
    "body", [{"username": "lost"}, {"username": "lost", "password": "a good password", "bot": True}]
)
def test_a_repeat_gets_the_same_player_and_a_fresh_token(visitor, body):
    first = visitor.send("POST", "/players", body, KEY)
    Policy(open_registration=False).save()
    again = visitor.send("POST", "/players", body, KEY)
    assert [(each.status_code, each.headers.get("Idempotent-Replayed")) for each in (first, again)] == [
        (201, None),
        (201, "true"),
    ]
    tokens = {each.json()["token"] for each in (first, again)}
    assert [Caller(visitor.transport, token=token).get("/me")["bankroll"] for token in tokens] == ["1000.00"] * 2
    assert Player.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "key", "meanwhile"),
    [
        ({}, {}, None),
        ({}, {"Idempotency-Key": "twenty-characters-21"}, None),
        ({"password": "another good one"}, KEY, None),
        ({"password": None}, KEY, None),
        ({"bot": True}, KEY, None),
        ({}, KEY, lambda: Token.objects.update(created_at=F("created_at") - timedelta(minutes=10, seconds=1))),
        ({}, KEY, lambda: Token.objects.all().delete()),
        ({}, KEY, lambda: Player.objects.update(is_active=False)),
    ],
)
def test_nothing_else_gets_a_token_for_a_taken_name(visitor, changes, key, meanwhile):
    body = {"username": "lost", "password": "a good password"}
    visitor.send("POST", "/players", body, KEY)
    if meanwhile:
        meanwhile()
    assert "is taken" in visitor.refused("invalid", "/players", body | changes, headers=key)["detail"]


def test_a_short_key_registers_but_repeats_nothing(visitor):
    short = {"Idempotency-Key": "nineteen-characters"}
    assert visitor.send("POST", "/players", {"username": "lost"}, short).status_code == 201
    assert "20 characters" in visitor.refused("invalid", "/players", {"username": "lost"}, headers=short)["detail"]


def test_one_key_may_register_several_names(visitor):
    assert [visitor.send("POST", "/players", {"username": name}, KEY).json()["username"] for name in "ab"] == ["a", "b"]


def test_copies_in_flight_all_get_the_one_player(server):
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda _: server.visitor.send("POST", "/players", {"username": "racer"}, KEY), range(8))
        )
    assert [each.status_code for each in answers] == [201] * 8
    assert len(Caller(server.http, token=answers[0].json()["token"]).all_of("/me/ledger")) == 1
