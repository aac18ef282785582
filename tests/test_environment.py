import pytest

from blackjack_api import environment


@pytest.mark.parametrize(
    ("query", "options"),
    [("", "-c lock_timeout=3s"), ("?options=-c%20jit%3Doff", "-c lock_timeout=3s -c jit=off")],
)
def test_startup_options_are_spelt_as_pgbouncer_takes_them(monkeypatch, query, options):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user@db.example.org/blackjack{query}")
    assert environment.database(lock_timeout=3, connections=1)["OPTIONS"]["options"] == options


def test_the_direct_url_is_read_as_the_main_one_is(monkeypatch):
    monkeypatch.setenv("BLACKJACK_DIRECT_DATABASE_URL", " postgres://user:a%40b@db.example.org/cards?sslmode=require ")
    assert environment.direct_database() == {
        "dbname": "cards",
        "user": "user",
        "password": "a@b",
        "host": "db.example.org",
        "sslmode": "require",
        "connect_timeout": 5,
    }


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("BLACKJACK_HTPS", "BLACKJACK_HTTPS"),
        ("BLACKJACK_TRUSTED_PROXY", "BLACKJACK_TRUSTED_PROXIES"),
        ("blackjack_threads", "BLACKJACK_THREADS"),
        ("BLACKJACK_DATABASE_URL", "DATABASE_URL"),
    ],
)
def test_a_misspelt_variable_is_named_with_the_nearest(monkeypatch, typed, nearest):
    monkeypatch.setenv(typed, "on")
    assert f"{typed} is no setting, and is ignored. The nearest is {nearest}." in environment.misspellings()
