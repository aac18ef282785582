"""Every route, as a visitor, a player, another player and staff. A new route fails this until it is listed."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from accounts.models import Player, Token
from tables.play.api.access import TableAccess
from tests.support.callers import BASE, sit_and_bet
from tests.support.stored import table_id
from tests.support.tournaments import open_tournament

PASSWORD = "a good password"


def between_rounds(player, next_round="", **rules):
    """The player owns the table, sits there and has played one round."""
    table = player.open_table(f"AD 9S KD 9H {next_round}", **rules)
    sit_and_bet(table, player)
    return table


def with_a_bet_waiting(player):
    table = between_rounds(player, pause_seconds=60)
    player.post(f"{table}/bet", amount=5)
    return table


def holding_a_pair(player):
    table = between_rounds(player, "8S 9C 8H 9H", surrender="late")
    player.post(f"{table}/bet", amount=5)
    return table


def offered_insurance(player):
    table = between_rounds(player, "8S AC 8H 9H", insurance=True)
    player.post(f"{table}/bet", amount=5)
    return table


def holding_one_card_in_pontoon(player):
    table = player.open_table("8S 9C", variant="pontoon", players=["north"])
    player.post(f"{table}/bet", amount=5)
    return table


def in_private(player):
    """The player owns the table, and `guest` sits there too."""
    view = player.post("/tables", name="Friends", private=True)
    for caller in (player, player.register("guest")):
        caller.post(f"/tables/{view['id']}/join", invite=view["invite"])
    return f"/tables/{view['id']}"


def with_a_guest(player):
    table = player.open_table()
    player.register("guest").post(f"{table}/join")
    return table


def with_a_password(player):
    player.ok("PUT", "/me/password", {"password": PASSWORD})
    return between_rounds(player)


def entered_in_private(player):
    """The player hosts a tournament, and has entered it."""
    return open_tournament(player, player, private=True)


class Access(NamedTuple):
    """What each of the four callers gets: the status of a success, or the code of a refusal."""

    answers: tuple[int | str, ...]
    body: dict | None = None
    prepare: Callable = holding_a_pair  # so that the call can succeed; returns the table's path


NO_TOKEN, FORBIDDEN = "not_authenticated", "forbidden"
ANYONE = (200, 200, 200, 200)
SIGNED_IN = (NO_TOKEN, 200, 200, 200)
SEATED = (NO_TOKEN, 200, "not_seated", "not_seated")

APP_ROUTES = {
    "GET /app": (200, None),
    "PATCH /app": (200, {"turn_seconds": 60}),
    "PUT /app/tables/{external_id}": (201, {"name": "Lobby"}),
    "GET /app/players": (200, None),
    "GET /app/players/{external_id}": (200, None),
    "PUT /app/players/{external_id}": (200, None),
    "DELETE /app/players/{external_id}": (204, None),
    "POST /app/players/{external_id}/adjustments": (201, {"amount": 1, "reason": "A gift"}),
    "POST /app/players/{external_id}/tokens": (201, None),
    "POST /app/players/{external_id}/cancel-payment": ("invalid", {"key": "one"}),  # this app plays for our chips
    "POST /app/transfers": (201, {"from": "one", "to": "two", "amount": 1, "reason": "A gift"}),
    "GET /app/events": (200, None),
}
ROUTES = {
    "POST /players": Access((201,) * 4, {"username": "new"}),
    "POST /tokens": Access((201,) * 4, {"username": "first", "password": PASSWORD}, with_a_password),
    "GET /tokens": Access(SIGNED_IN),
    "DELETE /tokens/current": Access((NO_TOKEN, 204, 204, 204)),
    "DELETE /tokens/{token_id}": Access((NO_TOKEN, 204, "not_found", "not_found")),
    "POST /sessions": Access((NO_TOKEN, 201, 201, FORBIDDEN)),
    "POST /sessions/link": Access((FORBIDDEN,) * 4, {"secret": "unknown"}),  # it takes a CSRF cookie
    "GET /sessions/current": Access(ANYONE),
    "DELETE /sessions/current": Access((NO_TOKEN, 204, 204, 204)),
    "DELETE /sessions/current/token": Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, FORBIDDEN)),  # it takes a cookie
    "PUT /me/password": Access((NO_TOKEN, 204, 204, 204), {"password": PASSWORD}),
    "GET /me": Access(SIGNED_IN),
    "PATCH /me": Access(SIGNED_IN, {"display_name": "Zoë"}),
    "GET /me/ledger": Access(SIGNED_IN),
    "GET /me/hands": Access(SIGNED_IN),
    "GET /me/ledger.csv": Access(SIGNED_IN),
    "GET /me/hands.csv": Access(SIGNED_IN),
    "GET /me/stats": Access(SIGNED_IN),
    "GET /me/refill": Access(SIGNED_IN),
    "POST /me/refill": Access(SIGNED_IN),
    "GET /leaderboard": Access(ANYONE),
    "GET /seasons": Access(ANYONE),
    "POST /seasons": Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, 201), {"name": "Spring"}),
    "POST /players/{username}/adjustments": Access(
        (NO_TOKEN, FORBIDDEN, FORBIDDEN, 201), {"amount": 1, "reason": "A gift"}
    ),
    **{
        f"GET /me/{part}": Access(SIGNED_IN)
        for part in ("visits", "visits.csv", "days", "days.csv", "mistakes", "limits", "export")
    },
    "PUT /me/limits": Access(SIGNED_IN, {"max_bet": 5}),
    "DELETE /me": Access((NO_TOKEN, 204, "invalid", FORBIDDEN), {"confirm": "first"}),
    "GET /tables/{id}/rounds/{number}/review": Access((NO_TOKEN, 200, "not_found", "not_found")),
    "GET /me/turns": Access(SIGNED_IN),
    **{route: Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, FORBIDDEN), body) for route, (_, body) in APP_ROUTES.items()},
    "GET /cards": Access(ANYONE),
    "GET /cards/hands.png": Access(("invalid",) * 4),  # without cards
    "GET /variants": Access(ANYONE),
    "GET /service": Access(ANYONE),
    "PATCH /service": Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, 200), {"name": "Club"}),
    "GET /tournaments": Access(ANYONE),
    "POST /tournaments": Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, 201), {"name": "Cup"}),
    **{
        route: Access(expected, prepare=entered_in_private)
        for route, expected in {
            "GET /tournaments/{id}": ("not_found", 200, "not_found", 200),
            "GET /tournaments/{id}/standings": ("not_found", 200, "not_found", 200),
            "DELETE /tournaments/{id}": (NO_TOKEN, 204, "not_found", 204),
            "POST /tournaments/{id}/enter": (NO_TOKEN, "already_seated", "not_found", 200),
            "POST /tournaments/{id}/withdraw": (NO_TOKEN, 200, "not_found", "not_seated"),
            "POST /tournaments/{id}/start": (NO_TOKEN, 200, "not_found", 200),
        }.items()
    },
    "GET /tables": Access(ANYONE),
    "POST /tables": Access((NO_TOKEN, FORBIDDEN, FORBIDDEN, 201), {"name": "Real"}),
    "GET /tables/{id}": Access(ANYONE),
    "PATCH /tables/{id}": Access((NO_TOKEN, 200, FORBIDDEN, 200), {"name": "Renamed"}),
    "DELETE /tables/{id}": Access((NO_TOKEN, 204, FORBIDDEN, 204)),
    "POST /tables/{id}/kick": Access((NO_TOKEN, 200, FORBIDDEN, 200), {"player": "guest"}, with_a_guest),
    "POST /tables/{id}/invite": Access((NO_TOKEN, 200, "not_found", FORBIDDEN), prepare=in_private),
    "GET /tables/{id}/members": Access((NO_TOKEN, 200, "not_found", 200), prepare=in_private),
    "POST /tables/{id}/join": Access(SIGNED_IN, prepare=lambda player: player.open_table()),
    "POST /odds": Access(SIGNED_IN, {"rules": {"max_hands": 1}}),
    "POST /advice": Access(SIGNED_IN, {"cards": ["A", "2"], "dealer": ["A"], "rules": {"max_hands": 1}}),
    "POST /tables/{id}/stream-ticket": Access(SIGNED_IN),
    "GET /tables/{id}/odds.html": Access(ANYONE),
    "GET /tables/{id}/odds": Access(ANYONE),
    "GET /tables/{id}/advice": Access(SEATED),
    "POST /tables/{id}/leave": Access(SEATED),
    "POST /tables/{id}/top-up": Access(SEATED, {"amount": 1, "seat": 1}),
    "POST /tables/{id}/bet": Access(SEATED, {"amount": 1, "seat": 1}, between_rounds),
    "DELETE /tables/{id}/bet": Access(SEATED, {"seat": 1}, with_a_bet_waiting),
    "POST /tables/{id}/again": Access(SEATED, prepare=between_rounds),
    "POST /tables/{id}/buy": Access(SEATED, {"amount": 1, "seat": 1}, holding_one_card_in_pontoon),
    "POST /tables/{id}/insurance": Access(SEATED, {"take": True, "seat": 1}, offered_insurance),
    **{
        f"POST /tables/{{id}}/{move}": Access(SEATED, {"seat": 1})
        for move in ("hit", "stand", "double", "split", "surrender")
    },
    **{
        f"GET /tables/{{id}}/{part}": Access(ANYONE)
        for part in ("events", "stream", "rounds", "rounds/{number}", "shoes", "shoes/{number}")
    },
}
FOR_APPS_TOO = {
    "POST /odds",
    "POST /advice",
    "POST /seasons",
    "POST /tables",
    "PATCH /tables/{id}",
    "DELETE /tables/{id}",
    "GET /tables/{id}/members",
    "POST /tables/{id}/kick",
    "POST /tables/{id}/stream-ticket",
    "POST /sessions",
    "POST /tournaments",
    "DELETE /tournaments/{id}",
    "POST /tournaments/{id}/start",
}


def walk(patterns, prefix="/"):
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from walk(pattern.url_patterns, path)
        else:
            yield re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", path), pattern.callback


def routes_of_a_table():
    """From the URL table and not the schema, which a route can stay out of."""
    return [
        f"{method} {path.removeprefix(BASE)}"
        for path, view in walk(get_resolver().url_patterns)
        if path.startswith(f"{BASE}/tables/")
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if hasattr(view.view_class, method.lower())
    ]


def answers(route, table, callers):
    """Each caller finds things as they were prepared."""
    token = Token.objects.get(player__username="first").pk
    method, path = route.format(
        id=table_id(table), number=1, token_id=token, username="first", external_id="one"
    ).split()
    found = []
    for caller in callers:
        with transaction.atomic():
            response = caller.send(method, path, ROUTES[route].body)
            transaction.set_rollback(True)
        found.append(response.status_code if response.status_code < 400 else response.json()["code"])
    return tuple(found)


def test_every_route_is_listed(visitor):
    paths = visitor.get("/schema")["paths"]
    assert set(ROUTES) == {f"{method.upper()} {path.removeprefix(BASE)}" for path in paths for method in paths[path]}
    assert set(routes_of_a_table()) == {route for route in ROUTES if "/tables/{id}" in route}


@pytest.mark.parametrize("route", ROUTES)
def test_who_may_call(route, visitor, player, other, staff):
    for caller in (player, other, staff) if "refill" in route else ():
        staff.post(f"/players/{caller.name}/adjustments", amount=-1000, reason="A refill is only for the broke")
    table = ROUTES[route].prepare(player)
    assert answers(route, table, (visitor, player, other, staff)) == ROUTES[route].answers


@pytest.mark.parametrize("route", routes_of_a_table())
def test_every_route_of_a_table_obeys_the_tables_permission(route, player, staff, monkeypatch):
    table, asked_about = ROUTES[route].prepare(player), set()

    def refuse(self, request, view, state):
        asked_about.add(state.id)
        return False

    monkeypatch.setattr(TableAccess, "has_object_permission", refuse)
    assert answers(route, table, (player, staff)) == (FORBIDDEN, FORBIDDEN)
    assert asked_about == {table_id(table)}


@pytest.mark.parametrize("route", routes_of_a_table())
@pytest.mark.parametrize("kind", ["private", "solo"])
def test_to_outsiders_a_private_or_solo_table_is_just_like_one_that_does_not_exist(route, kind, visitor, player, other):
    hidden = table_id(in_private(player)) if kind == "private" else player.post("/tables/@me/bet", amount=1)["id"]
    for caller in (visitor, other):
        found = []
        for table in (hidden, "nowhere"):
            method, path = route.format(id=table, number=1).split()
            response = caller.send(method, f"{path}?invite=guess", ROUTES[route].body)
            found.append((response.status_code, response.json()["detail"].replace(table, "")))
        assert found[0] == found[1]
        assert found[0][0] == (404 if caller is other or (ROUTES[route].answers[0] == 200) else 401)


@pytest.mark.parametrize("route", routes_of_a_table())
def test_every_route_is_there_under_me_and_takes_a_token(route, visitor, player):
    player.post("/tables/@me/bet", amount=1)
    while player.get("/tables/@me")["turn"]:
        player.post("/tables/@me/stand")
    own, by_name = (answers(route, f"/tables/{each}", (player,)) for each in (player.get("/tables/@me")["id"], "@me"))
    assert own == by_name != ("not_found",)
    assert answers(route, "/tables/@me", (visitor,)) == (NO_TOKEN,)


@pytest.mark.parametrize("route", ROUTES)
def test_what_an_apps_key_may_call_alone_and_for_a_user(route, app, player):
    user = app.acting_for("one")
    user.get("/me")
    if "{id}" in route and ROUTES[route].prepare not in (in_private, with_a_guest):
        table, as_a_player = ROUTES[route].prepare(user), ROUTES[route].answers[1]
    else:
        table, as_a_player = user.open_table(), None
    alone, for_user = answers(route, table, (app, user))
    if route in APP_ROUTES:
        assert (alone, for_user) == (APP_ROUTES[route][0], FORBIDDEN)
    elif ROUTES[route].answers[0] == NO_TOKEN and route not in FOR_APPS_TOO:
        assert alone == FORBIDDEN
    if as_a_player or route.startswith("GET /me"):
        assert for_user == ROUTES[route].answers[1]
    assert "server_error" not in (alone, for_user)


@pytest.mark.parametrize(("who", "status"), [("visitor", 302), ("player", 302), ("staff without permissions", 403)])
def test_every_list_in_the_admin(client, player, who, status):
    Player.objects.update(is_staff=who.startswith("staff"))
    if who != "visitor":
        client.force_login(Player.objects.get())
    for model in admin.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert client.get(url).status_code == status, url
