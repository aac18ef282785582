import itertools

import pytest
from django.db import connection, transaction
from django.test import RequestFactory

from blackjack_api.core import rate_limits
from blackjack_api.core.db.sql import fetch_all
from blackjack_api.core.rate_limits import _Minute, client_address
from tests.support.callers import expect_problem

_minutes = itertools.count(1)


@pytest.fixture
def next_minute(monkeypatch):
    """Holds the minute still, until it is called."""

    def turn():
        monkeypatch.setattr(rate_limits, "current_minute", lambda minute=next(_minutes): minute)  # noqa: B008

    turn()
    return turn


def test_registrations_are_limited_whatever_a_caller_says_its_address_is(visitor, settings, next_minute):
    settings.RATE_LIMITS = {"registrations": 2}
    answers = [
        visitor.send("POST", "/players", {"username": f"p{n}"}, {"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)
    ]
    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert 1 <= int(answers[2].headers["Retry-After"]) <= 60
    next_minute()
    assert visitor.register("later").token


def test_the_api_and_the_admin_share_the_limit_on_sign_ins(visitor, client, settings, next_minute):
    settings.RATE_LIMITS = {"sign-ins": 2}
    guess = {"username": "admin", "password": "guess"}
    visitor.refused("not_authenticated", "/tokens", guess)
    assert client.post("/admin/login/", guess).status_code == 200
    expect_problem(client.post("/admin/login/", guess), "rate_limited")
    visitor.refused("rate_limited", "/tokens", guess)


def test_guesses_at_one_name_are_limited_across_addresses(db, client, settings, next_minute):
    settings.RATE_LIMITS = {"sign-ins": 2, "sign-ins for one name": 2}
    answers = [
        client.post("/api/v1/tokens", {"username": name, "password": "guess"}, REMOTE_ADDR=f"192.0.2.{n}")
        for n, name in enumerate(["admin", "Admin", "ADMIN"])
    ]
    assert [answer.status_code for answer in answers] == [401, 401, 429]


def test_each_player_has_a_limit_of_their_own(player, other, settings, next_minute):
    settings.RATE_LIMITS = {"requests": 2}
    assert [each.send("GET", "/me").status_code for each in (player, player, player, other)] == [200, 200, 429, 200]


def test_made_up_rules_cannot_keep_the_calculator_busy(player, settings, next_minute):
    settings.RATE_LIMITS = {"rule sets' odds": 1}
    known, new = player.open_table(), player.open_table(decks=5)
    assert [player.send("GET", f"{table}/odds").status_code for table in (known, known, new)] == [200, 200, 429]


@pytest.mark.postgres
def test_workers_together_get_exactly_the_limit(db):
    workers = [_Minute(1) for _ in range(3)]
    assert sum(worker.spend("requests/1", 1000) for _ in range(500) for worker in workers) == 1000


@pytest.mark.parametrize(
    ("address", "counted_as"), [("2001:db8::1:2", "2001:db8::/64"), ("::ffff:192.0.2.1", "192.0.2.1"), ("", "unknown")]
)
def test_what_counts_as_one_address(address, counted_as):
    assert client_address(RequestFactory().get("/", REMOTE_ADDR=address)) == counted_as


@pytest.mark.postgres
def test_only_a_count_by_itself_commits_without_waiting_for_the_disk(committing_db):
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TABLE waited (setting text);"
            "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS"
            " $$BEGIN INSERT INTO waited VALUES (current_setting('synchronous_commit')); RETURN NULL; END$$;"
            "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON core_ratecounter INITIALLY DEFERRED"
            " FOR EACH ROW EXECUTE FUNCTION note()"
        )
    _Minute(1).spend("requests/1", 1000)
    with transaction.atomic():
        _Minute(1).spend("requests/2", 1000)
    assert fetch_all("SELECT setting FROM waited") == [("off",), ("on",)]
    assert fetch_all("SHOW synchronous_commit") == [("on",)]
