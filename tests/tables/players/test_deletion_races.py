"""A request that had found its player when they were deleted must leave nothing behind."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session

from accounts.models import Erasure, Player
from blackjack_api.core.admin.actions import ActionAdmin
from blackjack_api.core.api.throttles import RequestsThrottle
from tables.players.api import app_money, app_users
from tables.players.services.deletion import delete_player
from tables.players.services.erasure import erase_names
from tests.support.callers import Caller
from tests.support.operators import player_page
from tests.support.servers import eventually
from tests.support.stored import real_table
from tests.support.stored_text import text_of
from tests.tables.stats.conftest import WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")

NAME = "Marguerite"


def all_rows():
    """But for sessions, since a sign-in that fails leaves an empty one. `SessionOwner` has those of players."""
    models = [model for model in apps.get_models() if model is not Session]
    return {model.__name__: list(model._base_manager.order_by("pk").values_list()) for model in models}


@pytest.fixture
def delete_after(monkeypatch):
    """The deletion runs to its end once this function has returned. Gives all rows as they then are."""

    def arrange(owner, name, **player):
        original, rows = getattr(owner, name), {}

        def interrupted(*arguments):
            result = original(*arguments)
            monkeypatch.setattr(owner, name, original)
            delete_player(Player.objects.get(**player))
            while erase_names():
                pass
            rows.update(all_rows())
            return result

        monkeypatch.setattr(owner, name, interrupted)
        return rows

    return arrange


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "/me/limits", {"max_bet": 5}),
        ("PUT", "/me/password", {"password": "a long password"}),
        ("PATCH", "/me", {"display_name": "Margot"}),
        ("POST", "/me/refill", None),
        ("POST", "/sessions", None),
        ("POST", "/tables", {"name": NAME, "private": True}),
        ("POST", "/tables", {"name": NAME, "practice": True}),
        ("POST", "/tables/test/join", None),
        ("POST", "/tables/test-2/join", None),  # which is full
        ("POST", "/tables/@me/bet", {"amount": 1}),
        ("PATCH", "/tables/@me", {"client_seed": NAME}),
    ],
)
@pytest.mark.parametrize("has_played", [False, True])
def test_a_players_own_request(visitor, staff, player, delete_after, method, path, body, has_played):
    leaver = visitor.register(NAME)
    real_table(staff)
    player.post(f"{real_table(staff, seats=1)}/join")
    if has_played:
        play(leaver, WIN)
    if path == "/me/refill":
        staff.post(f"/players/{NAME}/adjustments", amount=-1000 - 10 * has_played, reason="Broke")
    rows = delete_after(RequestsThrottle, "allow_request", username=NAME)
    assert leaver.send(method, path, body, {"Idempotency-Key": "k"}).status_code < 500
    assert all_rows() == rows


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "", {"display_name": "Margot", "groups": ["room"]}),
        ("POST", "/tokens", None),
        ("POST", "/adjustments", {"amount": 1, "reason": NAME}),
    ],
)
def test_an_apps_request(app, delete_after, method, path, body):
    app.ok("PUT", "/app/players/one")
    rows = delete_after(app_money if path == "/adjustments" else app_users, "player_of", external_id="one")
    app.refused("not_found", f"/app/players/one{path}", body, method)
    # An adjustment finds its player inside its transaction, so here the deletion is rolled back with it.
    assert all_rows() == rows if path != "/adjustments" else NAME not in str(all_rows())


@pytest.mark.parametrize("action", ["adjust", "password", "revoke-tokens", "enable", "display-name"])
def test_an_operators_form(operator, visitor, delete_after, action):
    page = player_page(visitor.register(NAME), action)
    rows = delete_after(ActionAdmin, "find", username=NAME)
    form = {"reason": NAME, "amount": 1, "password": "a long one", "again": "a long one", "display_name": "Margot"}
    assert "deleted" in operator.post(page, form).text
    assert (all_rows(), LogEntry.objects.count(), Erasure.objects.count()) == (rows, 0, 0)


def test_many_at_once_on_a_server(site):
    app, _ = site.serve().add_app()
    table = app.open_table(practice=False, seats=2)

    def requests_for(user):
        path, own = f"/app/players/{user}", app.acting_for(user)
        app.ok("PUT", path, {"display_name": NAME})
        phone = Caller(app.transport, token=app.post(f"{path}/tokens")["token"])
        own.get("/tables/@me")
        return [
            (phone, "PUT", "/me/limits", {"max_bet": 5}),
            (phone, "POST", f"{table}/join", None),
            (app, "DELETE", path, None),
            (phone, "POST", "/tables/@me/bet", {"amount": 1}),
            (phone, "POST", "/tables", {"name": NAME, "private": True}),
            (phone, "POST", "/tables", {"name": NAME, "practice": True}),
        ]

    with ThreadPoolExecutor(6) as pool:
        for user in "abcdefgh":
            statuses = pool.map(lambda each: each[0].send(*each[1:]).status_code, requests_for(user))
            assert max(statuses) < 500
    eventually(lambda: not site.query("SELECT 1 FROM accounts_erasure"))
    for rows in ("accounts_limits", "accounts_token", "tables_seat", "tables_stay"):
        assert site.query(f"SELECT * FROM {rows}") == [], rows
    for rows in ("tables_table", "tables_event", "tables_round"):
        assert NAME not in text_of(site, rows), rows
    assert site.run("audit").returncode == 0


@pytest.mark.postgres
def test_a_deletion_does_not_wait_for_a_grader(site):
    player = site.serve().register()

    def has_been_graded():
        if player.post("/tables/@me/bet", amount=1)["turn"]:
            player.post("/tables/@me/stand")
        return site.query("SELECT 1 FROM tables_habit")

    eventually(has_been_graded)
    with site.connect() as grader, grader.transaction():
        grader.execute("SELECT 1 FROM tables_habit FOR UPDATE")
        player.ok("DELETE", "/me", {"confirm": player.name})
    eventually(lambda: not site.query("SELECT 1 FROM tables_habit"))
