import pytest
from django.db import connection

from accounts.models import Player
from tables.audit import run_audit
from tables.lobby.services.opening import open_table
from tables.models import Table
from tests.blackjack_api.core.test_access import ROUTES, routes_of_a_table
from tests.support.callers import Caller, sit_and_bet
from tests.support.stored import real_table, table_id
from tests.support.tournaments import open_tournament


@pytest.mark.parametrize("route", routes_of_a_table())
def test_every_route_of_an_apps_tables_is_not_found_to_other_worlds(route, app, rival, player):
    user = app.acting_for("one")
    friends = user.post("/tables", name="Friends", private=True)
    listed = app.open_table(practice=False, seats=1)
    sit_and_bet(listed, user)
    copy = app.acting_for("two").post(f"{listed}/join", overflow=True)["id"]
    for table in (table_id(listed), copy, friends["id"], table_id(user.open_table()), user.get("/tables/@me")["id"]):
        method, path = route.format(id=table, number=1).split()
        for caller in (player, rival.acting_for("one"), rival):
            answer = caller.send(method, f"{path}?invite={friends['invite']}", ROUTES[route].body).json()
            assert answer["code"] == "not_found" or (caller is rival and "player's route" in answer["detail"])


@pytest.mark.parametrize("route", [route for route in ROUTES if route.startswith("GET") and "{" not in route])
def test_no_list_names_another_worlds_players_or_tables(route, app, rival, player, visitor):
    def play(opener, user):
        table = real_table(opener, "AS 9C KH 9D")
        sit_and_bet(table, user)
        return [user.get("/me")["username"], table_id(table), table_id(open_tournament(opener, user))]

    ours = play(app, app.acting_for("one"))
    play(rival, rival.acting_for("one"))
    for caller in (visitor, player, rival, rival.acting_for("one")):
        response = caller.send(*route.split())
        text = b"".join(response).decode("latin-1")
        assert response.status_code < 500
        assert not [name for name in ours if name in text]


@pytest.mark.parametrize("route", [route for route in ROUTES if "/tournaments/{id}" in route])
def test_every_route_of_a_tournament_is_not_found_to_other_worlds(route, app, rival, player, staff):
    outsiders = [player, rival.acting_for("one"), rival]
    for path, callers in ((open_tournament(app), outsiders), (open_tournament(staff), outsiders[1:])):
        for caller in callers:
            answer = caller.send(*route.format(id=table_id(path)).split()).json()
            assert answer["code"] == "not_found" or (caller is rival and "player's route" in answer["detail"])


def test_each_world_has_its_own_lists(app, staff, player, deal_alone, sound_books):
    open_table(name="Classic")
    user, own = app.acting_for("one"), table_id(app.open_table(practice=False))
    for each in (user, player):
        deal_alone(each)
    for caller, tables, leader in ((app, [own], user), (user, [own], user), (staff, ["classic"], player)):
        assert [each["id"] for each in caller.all_of("/tables")] == tables
        assert [each["username"] for each in caller.all_of("/leaderboard")] == [leader.get("/me")["username"]]


def test_nobody_takes_a_seat_in_another_world(app, player, other, staff, sound_books):
    open_table(name="Classic", rules={"seats": 1})
    other.post("/tables/classic/join")
    friends, user = player.post("/tables", name="Friends", private=True), app.acting_for("one")
    for table in ("/tables/classic", player.open_table(), f"/tables/{friends['id']}"):
        for overflow in (False, True):
            user.refused("forbidden", f"{table}/join", {"invite": friends["invite"], "overflow": overflow})
    staff.refused("forbidden", f"{app.open_table(practice=False)}/join")
    assert not Table.objects.filter(original="classic", listed=True).exists()


def test_a_user_follows_the_apps_tables_or_public_ones_and_nobody_follows_anothers(app, rival, player):
    open_table(name="Classic")
    generous = app.post("/tables", name="Generous", rules={"blackjack_pays": "2:1"})["id"]
    for like in (generous, "classic"):
        assert app.acting_for("one").post("/tables", name="T", private=True, like=like)["like"] == like
        assert app.acting_for("one").patch("/tables/@me", like=like)["like"] == like
    for caller in (player, rival.acting_for("one")):
        caller.refused("invalid", "/tables", {"name": "T", "private": True, "like": generous})
        caller.refused("invalid", "/tables/@me", {"like": generous}, "PATCH")


def test_the_key_alone_runs_the_apps_tables_and_no_others(app, sound_books):
    open_table(name="Classic")
    table, user = app.open_table(practice=False), app.acting_for("one")
    user.post(f"{table}/join")
    assert app.patch(table, rules={"decks": 1})["rules"]["decks"] == 1
    for caller, target in ((user, table), (app, "/tables/classic")):
        caller.refused("forbidden", target, {"status": "closed"}, "PATCH")
        caller.refused("forbidden", target, method="DELETE")
        caller.refused("forbidden", f"{target}/kick", {"player": "one"})
    user.refused("forbidden", "/tables", {"name": "Listed"})
    app.refused("forbidden", "/tables", {"name": "Nobody's", "private": True})
    app.refused("forbidden", "/tables/@me", method="GET")
    assert app.post(f"{table}/kick", player="one")["seats"] == []
    app.ok("DELETE", table)
    assert app.all_of("/tables") == []


def test_a_user_who_is_made_staff_gets_no_power(app):
    phone = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    Player.objects.update(is_staff=True, is_superuser=True)
    for caller in (phone, app.acting_for("one")):
        caller.refused("forbidden", "/tables", {"name": "Listed"})
        caller.refused("forbidden", "/sessions")


@pytest.mark.parametrize(
    ("damage", "faults"),
    [
        ("UPDATE tables_table SET app_id = NULL", {"worlds", "live state"}),
        ("UPDATE accounts_player SET app_id = (SELECT max(id) FROM accounts_app)", {"worlds", "transfers"}),
    ],
)
def test_the_audit_sees_chips_that_crossed(app, rival, damage, faults):
    sit_and_bet(real_table(app, "AS 9C KH 9D"), app.acting_for("one"))
    assert run_audit() == []
    with connection.cursor() as cursor:
        cursor.execute(damage)
    found = run_audit()
    assert {fault.partition(":")[0] for fault in found} == faults
    assert sum(fault.startswith("worlds") for fault in found) == 3
