import json
import logging

import pytest
from django.test import Client

from blackjack_api.core.logs import LogFormatter
from blackjack_api.values.errors import ServiceError


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "blackjack.requests")
    return lambda: [json.loads(LogFormatter().format(record)) for record in caplog.records]


@pytest.mark.parametrize(
    ("path", "logged"),
    [
        ("/api/v1/app/players/marguerite", "/api/v1/app/players/{external_id}"),
        ("/api/v1/app/players/12345/tokens/", "/api/v1/app/players/{external_id}/tokens"),
        ("/api/v1/app/players/marguerite%00/tokens", "/api/v1/app/players/{external_id}/tokens"),
        ("/api/v1/app/players/marguerite/typo", "{unknown}"),
        ("/api/v1/players/marguerite/adjustments", "/api/v1/players/{username}/adjustments"),
        ("/api/v1/me?confirm=marguerite", "/api/v1/me"),
        ("/api/v1/tables/classic/rounds/7", "/api/v1/tables/classic/rounds/7"),
        ("/api/v1/tables/marguerite-s-0123456789abcdef/hit", "/api/v1/tables/*-0123456789abcdef/hit"),
        ("/admin/accounts/player/?q=marguerite", "/admin/accounts/player/"),
        ("/admin/accounts/player/3/change/", "/admin/accounts/player/3/change/"),
        ("/admin/accounts/player/marguerite/change/", "/admin/accounts/player/{object_id}/change/"),
        ("/admin/marguerite", "/admin/{url}"),
        ("/static/web/main.js", "/static/web/main.js"),
        ("/static/marguerite", "{unknown}"),
    ],
)
def test_a_requests_line_names_nobody(db, client, lines, path, logged):
    client.get(path).getvalue()
    assert [line["path"] for line in lines() if "path" in line] == [logged]


@pytest.mark.parametrize("error", [RuntimeError(), ServiceError("database_busy")])
def test_nor_does_the_line_about_a_failure(app, lines, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("tables.players.api.app_users._find", fail)
    assert app.send("GET", "/app/players/marguerite\\x").status_code >= 500
    assert any(line["message"].endswith(": /api/v1/app/players/{external_id}") for line in lines())
    assert "marguerite" not in str(lines())


def test_nor_does_the_line_about_a_failed_csrf_check(db, lines):
    page = {"Referer": "https://elsewhere.example/?q=marguerite"}
    Client(enforce_csrf_checks=True).post("/admin/accounts/player/marguerite/change/", headers=page, secure=True)
    assert "https://elsewhere.example does not match" in lines()[0]["message"]
    assert "marguerite" not in str(lines())
