"""Every route, as a visitor, a player, another player and staff. A new route fails this until it is listed."""

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from accounts.models import Player, Token
from tests.support.callers import sit_and_bet
from tests.support.stored import table_id

ANYONE = (200, 200, 200, 200)
SIGNED_IN = (401, 200, 200, 200)
SEATED = (401, 200, 409, 409)
SEATED_BUT_NOT_NOW = (401, 409, 409, 409)

# The player owns the table, has played one round there and is awaited in the second.
ROUTES = {
    "POST /players": ((201,) * 4, {"username": "new"}),
    "POST /tokens": ((401,) * 4, {"username": "first", "password": "guess"}),
    "GET /tokens": SIGNED_IN,
    "DELETE /tokens/current": (401, 204, 204, 204),
    "DELETE /tokens/{token_id}": (401, 204, 404, 404),
    "POST /sessions": (401, 201, 201, 403),
    "GET /sessions/current": ANYONE,
    "DELETE /sessions/current": (401, 204, 204, 204),
    "PUT /me/password": ((401, 204, 204, 204), {"password": "a good password"}),
    "GET /me": SIGNED_IN,
    "GET /me/ledger": SIGNED_IN,
    "GET /me/hands": SIGNED_IN,
    "GET /me/ledger.csv": SIGNED_IN,
    "GET /me/hands.csv": SIGNED_IN,
    "GET /me/stats": SIGNED_IN,
    "POST /me/refill": (401, 409, 409, 409),
    "GET /leaderboard": ANYONE,
    "POST /players/{username}/adjustments": ((401, 403, 403, 201), {"amount": 1, "reason": "A gift"}),
    "GET /cards": ANYONE,
    "GET /tables": ANYONE,
    "POST /tables": ((401, 403, 403, 201), {"name": "Real"}),
    "GET /tables/{id}": ANYONE,
    "PATCH /tables/{id}": ((401, 200, 403, 200), {"name": "Renamed"}),
    "POST /tables/{id}/join": (401, 409, 200, 200),
    "GET /tables/{id}/odds": ANYONE,
    "GET /tables/{id}/advice": SEATED,
    "POST /tables/{id}/leave": SEATED,
    "POST /tables/{id}/top-up": (SEATED, {"amount": 1, "seat": 1}),
    "POST /tables/{id}/bet": (SEATED_BUT_NOT_NOW, {"amount": 1}),
    "POST /tables/{id}/again": SEATED_BUT_NOT_NOW,
    "POST /tables/{id}/buy": (SEATED_BUT_NOT_NOW, {"amount": 1}),
    "POST /tables/{id}/insurance": (SEATED_BUT_NOT_NOW, {"take": True}),
    **{
        f"POST /tables/{{id}}/{move}": (SEATED, {"seat": 1})
        for move in ("hit", "stand", "double", "split", "surrender")
    },
    **{f"GET /tables/{{id}}/{part}": ANYONE for part in ("events", "stream", "rounds", "rounds/{number}")},
    "GET /tables/{id}/shoes": ANYONE,
    "GET /tables/{id}/shoes/{number}": ANYONE,
}


def test_every_route_of_the_api(visitor, player, other, staff):
    table = player.open_table("AD 9S KD 9H 8S 9C 8H 9H", surrender="late")
    sit_and_bet(table, player)
    player.post(f"{table}/bet", amount=5)
    token = Token.objects.get(player__username="first").pk
    known = {"id": table_id(table), "number": 1, "token_id": token, "username": "first"}
    paths = visitor.get("/schema")["paths"]
    assert set(ROUTES) == {
        f"{method.upper()} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]
    }
    for route, entry in ROUTES.items():
        expected, body = entry if len(entry) == 2 else (entry, None)
        method, path = route.format(**known).split()
        statuses = []
        for caller in (visitor, player, other, staff):
            with transaction.atomic():
                statuses.append(caller.send(method, path, body).status_code)
                transaction.set_rollback(True)
        assert tuple(statuses) == expected, route


@pytest.mark.parametrize(("who", "status"), [("visitor", 302), ("player", 302), ("staff without permissions", 403)])
def test_every_list_in_the_admin(client, player, who, status):
    Player.objects.update(is_staff=who.startswith("staff"))
    if who != "visitor":
        client.force_login(Player.objects.get())
    for model in admin.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert client.get(url).status_code == status, url
