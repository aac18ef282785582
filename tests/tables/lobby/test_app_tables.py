import pytest

from tables.models import Table
from tests.support.callers import sit_and_bet
from tests.support.stored import stack_cards

pytestmark = pytest.mark.usefixtures("sound_books")
LOBBY = "/app/tables/%23lobby"


def put(app, **body):
    return app.ok("PUT", LOBBY, {"name": "Lobby"} | body)


def member(app, user, *groups):
    app.ok("PUT", f"/app/players/{user}", {"groups": groups})
    return app.acting_for(user)


def test_the_same_body_makes_one_table_and_then_changes_nothing(app, rival):
    body = {"name": "Lobby", "variant": "spanish21", "rules": {"drop_in": True}, "group": "None"}
    answers = [caller.send("PUT", LOBBY, body) for caller in (app, app, rival)]
    assert [each.status_code for each in answers] == [201, 200, 201]
    made, again = answers[0].json(), answers[1].json()
    assert (made["external_id"], made["group"], made["rules"]["drop_in"]) == ("#lobby", "None", True)
    assert (again["id"], again["version"]) == (made["id"], made["version"])
    changed = put(app, name="Hall", rules={"max_bet": 50})
    assert (changed["name"], changed["group"], changed["variant"]) == ("Hall", "None", "spanish21")
    assert changed["rules"] == made["rules"] | {"max_bet": "50.00"}
    assert put(app, group=None)["group"] is None
    app.ok("DELETE", f"/tables/{made['id']}")
    assert app.send("PUT", LOBBY, body).status_code == 201


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"variant": "pontoon"}, "variant_is_fixed"),
        ({"private": True}, "app_table_is_listed"),
        ({"practice": True}, "app_table_is_listed"),
        ({"rules": {"decks": 0}}, "not_an_integer"),
    ],
)
def test_a_refused_body_changes_nothing(app, body, reason):
    version = put(app)["version"]
    assert app.refused("invalid", LOBBY, {"name": "Other", "group": "a"} | body, "PUT")["reason"] == reason
    assert Table.objects.get().version == version


def test_a_groups_table_and_its_copies_are_hidden_from_those_outside(app):
    ann, bob, eve = member(app, "ann", "a"), member(app, "bob", "a"), member(app, "eve", "b")
    table = put(app, group="a", rules={"seats": 1})["id"]
    ann.post(f"/tables/{table}/join")
    both = {table, bob.post(f"/tables/{table}/join", overflow=True)["id"]}

    def listed(caller):
        return {each["id"] for each in caller.all_of("/tables")}

    assert (listed(app), listed(ann), listed(eve)) == (both, both, set())
    for each in both:
        eve.refused("not_found", f"/tables/{each}/join", {"overflow": True})
        eve.refused("not_found", "/tables/@me", {"like": each}, "PATCH")
        eve.refused("not_found", "/tables", {"name": "Mine", "private": True, "like": each})
        for path in (f"/leaderboard?table={each}", f"/tables/{each}/odds", f"/tables/{each}/rounds"):
            eve.refused("not_found", path, method="GET")
    versions = dict(Table.objects.values_list("pk", "version"))
    put(app, group="b")
    assert (listed(ann), listed(eve)) == (set(), both)
    for each in both:
        assert eve.get(f"/tables/{each}/events?after={versions[each]}")["results"][0]["type"] == "changed"
    assert [user.get("/me")["bankroll"] for user in (ann, bob)] == ["1000.00"] * 2


def test_whoever_leaves_the_group_finishes_the_hand_and_gets_their_chips_back(app):
    ann, table = member(app, "ann", "a"), f"/tables/{put(app, group='a')['id']}"
    stack_cards(table, "KS 9C QH 9D")
    sit_and_bet(table, ann)
    member(app, "ann")
    ann.post(f"{table}/stand")
    assert ann.get("/me")["bankroll"] == "1010.00"
    ann.refused("not_found", table, method="GET")
