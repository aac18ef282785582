import pytest

from tables.play.services.deadlines import Deadlines
from tests.support.callers import Caller, sit_and_bet
from tests.support.stored import let_pass, real_table


def test_another_client_comes_back_to_the_same_seat_and_hand(staff, visitor):
    table = real_table(staff, "KD 9S QD 9H", face_down=True)
    before = sit_and_bet(table, visitor.register("roamer", password="a good password"))
    elsewhere = Caller(
        visitor.transport, token=visitor.post("/tokens", username="roamer", password="a good password")["token"]
    )
    assert (elsewhere.get("/me")["tables"], elsewhere.get(table)["seats"]) == (["test"], before["seats"])
    assert elsewhere.post(f"{table}/stand")["seats"][0]["stake"] == "110.00"


def test_one_bankroll_serves_several_tables_and_a_queue_passes_over_who_spent_it(staff, player, other):
    full, second = real_table(staff, seats=1), real_table(staff)
    other.post(f"{full}/join")
    assert player.post(f"{full}/join", buy_in=600)["you"]["queue_position"] == 1
    player.post(f"{second}/join", buy_in=600)
    view = other.post(f"{full}/leave")
    assert (view["seats"], view["queue"]) == ([], [])
    player.post(f"{full}/join", buy_in=400)
    me = player.get("/me")
    assert (me["bankroll"], me["in_play"], len(me["tables"])) == ("0.00", "1000.00", 2)


@pytest.mark.parametrize("part", ["", "/events", "/rounds", "/shoes", "/odds"])
def test_the_clock_unseats_an_idler_and_seats_the_queue_with_real_money(staff, player, other, part):
    table = real_table(staff, seats=1, idle_seconds=60)
    player.post(f"{table}/join")
    other.post(f"{table}/join", buy_in=30)
    let_pass(table, 40)
    other.get(table + part)  # a sign of life
    let_pass(table, 40)
    Deadlines().sweep()
    assert (player.get("/me")["bankroll"], other.get("/me")["in_play"]) == ("1000.00", "30.00")


def test_closing_returns_every_stake(staff, player, other):
    table = real_table(staff)
    other.post(f"{table}/join")
    sit_and_bet(table, player)
    player.refused("forbidden", table, {"status": "closed"}, method="PATCH")
    assert staff.patch(table, status="CLOSED")["seats"] == []
    assert [each.get("/me")["bankroll"] for each in (player, other)] == ["1000.00"] * 2
    player.refused("table_closed", f"{table}/join")
