import asyncio

import pytest
from django.db import DatabaseError, connection
from django.test.utils import CaptureQueriesContext

from accounts.integrations.services import allowed_origins
from accounts.models import App
from blackjack_api.core.api.middleware import REJECTION
from blackjack_api.values.errors import ServiceError

PAGE = "https://game.example.org"
ALLOWED = "Access-Control-Allow-Origin"


@pytest.fixture(autouse=True)
def listed(app, monkeypatch):
    monkeypatch.setattr(allowed_origins, "KEPT_SECONDS", 600)
    change_app(origins=[PAGE])


def change_app(**fields):
    app = App.objects.get()
    vars(app).update(fields)
    app.save()


def allowed(client, origin=PAGE, path="/api/v1/cards", **extra):
    return client.get(path, headers={"Origin": origin}, **extra).headers.get(ALLOWED)


def test_an_apps_page_gets_successes_errors_and_streams_but_never_with_cookies(app):
    user, origin = app.acting_for("one"), {"Origin": PAGE}
    responses = [
        user.send("OPTIONS", "/tables/@me/bet", None, origin | {"Access-Control-Request-Method": "POST"}),
        user.send("POST", "/tables/@me/bet", {"amount": 10}, origin),
        user.send("GET", "/tables/@me/stream", None, origin),
        user.send("GET", "/tables/missing", None, origin),
        user.send("POST", "/tables/@me/bet", b"x" * 70_000, origin),
    ]
    assert [(each.status_code, each[ALLOWED]) for each in responses] == [(s, PAGE) for s in (200, 200, 200, 404, 413)]
    assert not any("Access-Control-Allow-Credentials" in each for each in responses)
    assert "blackjack-player" not in responses[0]["Access-Control-Allow-Headers"]  # a key has no place in a page


def test_only_the_api_and_only_the_exact_origins_of_enabled_apps(client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://operator.example.org"]
    assert allowed(client, "https://operator.example.org")
    assert not any(allowed(client, each) for each in (f"{PAGE}:8443", f"{PAGE}.example.com", "null"))
    assert not allowed(client, path="/admin/login/")
    assert allowed(client) == PAGE
    change_app(is_active=False)
    assert not allowed(client)


def test_the_origins_are_read_only_for_another_origin_and_then_kept(client):
    with CaptureQueriesContext(connection) as queries:
        assert "origin" in client.get("/api/v1/cards")["Vary"]
        allowed(client, "http://testserver", HTTP_HOST="testserver")
        assert not queries
    with CaptureQueriesContext(connection) as queries:
        for origin in (PAGE, "https://other.example.org", PAGE):
            allowed(client, origin)
    assert len(queries) <= 1
    assert allowed_origins.allowed_origins.last_read == {PAGE}


def test_another_process_changes_are_seen_once_the_time_is_up(client, monkeypatch):
    monkeypatch.setattr(allowed_origins, "KEPT_SECONDS", 0)
    assert allowed(client)
    App.objects.update(origins=[])
    assert not allowed(client)


def test_the_last_origins_serve_on_the_event_loop_and_while_the_database_is_away(client):
    allowed(client)
    allowed_origins.allowed_origins.expire()

    async def refuse():
        return allowed(client, **{REJECTION: ServiceError("too_many_streams")})

    def fail(*_):
        raise DatabaseError

    assert asyncio.run(refuse()) == PAGE
    with connection.execute_wrapper(fail):
        assert allowed(client) == PAGE
