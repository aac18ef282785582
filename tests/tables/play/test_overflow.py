import pytest

from tables.audit import run_audit
from tables.lobby.services.opening import open_table
from tables.models import Table
from tables.play.services.deadlines import Deadlines
from tests.support.stored import let_pass


@pytest.fixture
def crowd(visitor):
    """Five players, at three tables of two seats."""
    open_table(name="Classic", rules={"seats": 2, "idle_seconds": 600})
    players = [visitor.register() for _ in range(5)]
    assert [join(player) for player in players] == ["classic"] * 2 + ["classic--2"] * 2 + ["classic--3"]
    yield players
    assert run_audit() == []


def join(player, table="classic", **more):
    view = player.post(f"/tables/{table}/join", overflow=True, **more)
    assert view["you"]["seat"] is not None
    return view["id"]


def test_the_original_fills_first_and_then_the_fullest_copy(crowd, visitor):
    for leaver, table in ((0, "classic"), (2, "classic--2"), (3, "classic--2")):
        crowd[leaver].post(f"/tables/{table}/leave")
    assert [join(visitor.register(), seat=2) for _ in range(3)] == ["classic", "classic--3", "classic--2"]


def test_a_second_join_takes_no_second_seat_and_a_repeat_gets_the_first_answer(crowd, player):
    request = "POST", "/tables/classic/join", {"overflow": True}, {"Idempotency-Key": "k"}
    assert player.send(*request).content == player.send(*request).content
    for table in ("classic", "classic--2", "classic--3"):
        player.refused("already_seated", f"/tables/{table}/join", {"overflow": True})
    assert (player.get("/me")["tables"], Table.objects.count()) == (["classic--3"], 3)


def test_a_refused_join_opens_no_copy_and_a_plain_one_queues(crowd, player, other):
    join(other)
    player.refused("insufficient_funds", "/tables/classic/join", {"overflow": True, "buy_in": 2000})
    assert Table.objects.count() == 3
    assert player.post("/tables/classic/join")["you"]["queue_position"] == 1


def test_copies_follow_the_original_unasked(crowd, staff, player):
    def copies():
        Deadlines().sweep()
        found = Table.objects.exclude(original=None).order_by("pk")
        return [(each.name, each.status, each.state["rules"]["decks"]) for each in found]

    staff.patch("/tables/classic", name="Old", status="paused", rules={"decks": 2})
    assert copies() == [("Old 2", "paused", 2), ("Old 3", "paused", 2)]
    player.refused("table_closed", "/tables/classic--3/join", {"overflow": True})
    staff.refused("invalid", "/tables/classic--2", {"rules": {"decks": 1}}, "PATCH")
    staff.patch("/tables/classic", status="closed")
    assert [status for _, status, _ in copies()] == ["closed"] * 2
    assert crowd[4].get("/me")["in_play"] == "0.00"


def test_an_empty_copy_closes_leaves_the_list_and_serves_again(crowd, visitor, player):
    crowd[4].post("/tables/classic--3/leave")
    let_pass("/tables/classic--3", 60)
    assert Deadlines().sweep() == 1
    assert [each["id"] for each in visitor.all_of("/tables")] == ["classic--2", "classic"]
    assert (join(player), Table.objects.count()) == ("classic--3", 3)


def test_a_new_copy_gets_the_next_number_though_the_clock_was_set_back(crowd, visitor):
    Table.objects.filter(pk="classic--3").update(created_at="2020-01-01T00:00Z")
    assert [join(visitor.register()) for _ in range(2)] == ["classic--3", "classic--4"]
    assert visitor.get("/tables/classic--4")["name"] == "Classic 4"


def test_a_fuller_copy_that_lacks_the_originals_new_seats_is_passed_over(crowd, visitor, staff):
    staff.patch("/tables/classic", rules={"seats": 3})
    assert [join(visitor.register()) for _ in range(2)] == ["classic", "classic--3"]


def test_an_unlisted_table_has_no_copies(player, other):
    table = player.open_table(seats=1)
    player.post(f"{table}/join")
    assert other.post(f"{table}/join", overflow=True)["you"]["queue_position"] == 1


def test_a_second_dealer_gets_a_copy_and_players_fill_it(player, other, visitor):
    open_table(name="Pontoon", variant="pontoon", rules={"seats": 1})
    assert [join(each, "pontoon", dealer=True) for each in (player, other)] == ["pontoon", "pontoon--2"]
    assert [join(visitor.register(), "pontoon") for _ in range(2)] == ["pontoon", "pontoon--2"]
