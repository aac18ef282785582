from django.db import connection
from django.test.utils import CaptureQueriesContext

from tables.lobby.services import copies
from tables.lobby.services.opening import open_table
from tables.models import Table

LOBBY = "/tables?copies=false"


def test_copies_are_summed_up_and_counted_only_so_far(visitor, monkeypatch):
    monkeypatch.setattr(copies, "MAX_COUNTED", 2)
    open_table(name="Classic", rules={"seats": 1})
    seen, queries = [], []
    for number in range(5):
        last = visitor.register(f"guest{number}")
        last.post("/tables/classic/join", overflow=True)
        with CaptureQueriesContext(connection) as captured:
            (table,) = visitor.all_of(LOBBY)
        seen.append(tuple(table["copies"].values()))
        queries.append(len(captured))
    assert seen == [(0, 0, False), (1, 1, False), (2, 2, False), (2, 2, True), (2, 2, True)]
    assert len(set(queries)) == 1
    assert len(visitor.all_of("/tables")) == 5
    assert [(each["id"], each["seat"]) for each in last.all_of("/tables?mine=true")] == [("classic--5", 1)]
    Table.objects.filter(original="classic").exclude(pk="classic--2").update(status="closed")
    assert visitor.all_of(LOBBY)[0]["copies"] == {"tables": 1, "seated": 1, "more": False}


def test_my_tables_show_a_place_in_a_queue_and_then_the_seat(player, other):
    def places():
        return [(each["seat"], each["queue_position"]) for each in other.all_of("/tables?mine=true")]

    open_table(name="Classic", rules={"seats": 1})
    player.post("/tables/classic/join")
    other.post("/tables/classic/join")
    assert places() == [(None, 1)]
    player.post("/tables/classic/leave")
    assert places() == [(1, None)]
    other.post("/tables/classic/leave")
    assert places() == []


def test_only_the_owner_lists_the_members_and_can_remove_one_who_has_left(player, other):
    open_table(name="Classic")
    view = player.post("/tables", name="Friends", private=True)
    table = f"/tables/{view['id']}"
    other.post(f"{table}/join", invite=view["invite"])
    other.post(f"{table}/leave")
    other.patch("/me", display_name="Zoë")
    assert player.get(f"{table}/members")["results"] == [{"player": other.name, "display_name": "Zoë"}]
    other.refused("forbidden", f"{table}/members", method="GET")
    player.post(f"{table}/kick", player=other.name)
    assert player.get(f"{table}/members")["results"] == []
