import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import App
from blackjack_api.core.models import Service
from tables.models import Table
from tables.play.services.changes import apply_overdue_deadlines
from tests.support.callers import expect_problem, sit_and_bet
from tests.support.stored import let_pass, real_table, stored_state, table_id

pytestmark = pytest.mark.usefixtures("sound_books")


def test_no_kind_of_table_takes_or_offers_a_bet_until_it_is_over(staff, player, app):
    listed, drop_in, practice = real_table(staff), real_table(staff, drop_in=True), player.open_table()
    for table in (listed, practice):
        player.post(f"{table}/join")
    staff.patch("/service", maintenance=True)
    hot_seat = player.post("/tables", name="Ours", practice=True, players=["North"])
    assert hot_seat["you"]["actions"] == []
    places = [(player, each) for each in (listed, drop_in, practice, "/tables/@me", f"/tables/{hot_seat['id']}")]
    places.append((app.acting_for("one"), "/tables/@me"))
    for caller, table in places:
        assert caller.refused("table_closed", f"{table}/bet", {"amount": 1})["reason"] == "maintenance"
        view = caller.get(table)
        assert (view["maintenance"], view["you"]["actions"]) == (True, [])
    assert player.get("/me/turns?bets=true")["results"] == []
    staff.patch("/service", maintenance=False)
    assert listed in [f"/tables/{each['id']}" for each in player.get("/me/turns?bets=true")["results"]]
    for caller, table in places:
        assert "maintenance" not in caller.post(f"{table}/bet", amount=1)


def test_a_running_round_takes_a_double(staff, player):
    table = real_table(staff, "5D 7C 6D TC 9C")
    sit_and_bet(table, player)
    staff.patch("/service", maintenance=True)
    assert player.post(f"{table}/double")["you"]["last_result"]["net"] == "20.00"


def test_a_paid_bet_is_refused_for_good_and_one_that_was_down_is_paid_back(staff, app):
    App.objects.update(currency="own")
    table = real_table(app, drop_in=True)

    def bet(user):
        return app.acting_for(user).send("POST", f"{table}/bet", {"amount": 5, "pay": 5}, {"Idempotency-Key": user})

    assert bet("early").status_code == 200
    staff.patch("/service", maintenance=True)
    assert expect_problem(bet("late"), "table_closed")["final"] is True
    let_pass(table, 600)
    assert apply_overdue_deadlines(table_id(table))
    payouts = [each["data"] for each in app.get("/app/events")["results"] if each["type"] == "payout"]
    assert [(each["key"], each["amount"]) for each in payouts] == [("early", "5.00")]
    staff.patch("/service", maintenance=False)
    assert expect_problem(bet("late"), "table_closed")["reason"] == "maintenance"


@pytest.mark.parametrize("is_touched", [True, False])
def test_nobody_idles_out_during_it_or_at_its_end_but_they_do_later(staff, player, other, is_touched):
    table = real_table(staff, seats=1, idle_seconds=60)
    for caller in (player, other):
        caller.post(f"{table}/join")

    def present_after(seconds):
        let_pass(table, seconds)
        apply_overdue_deadlines(table_id(table))
        return len(stored_state(table).seats + stored_state(table).queue)

    staff.patch("/service", maintenance=True)
    if is_touched:
        assert present_after(3600) == 2
    let_pass(table, 3600)
    staff.patch("/service", maintenance=False)
    assert [present_after(seconds) for seconds in (0, 50, 20)] == [2, 2, 0]


def test_it_visits_no_table_and_a_reader_wakes_none_that_inherit(staff, player):
    parent = real_table(staff)
    private = player.post("/tables", name="Friends", private=True, like=table_id(parent))["id"]
    player.post(f"/tables/{private}/join")
    wakes_at, tag = Table.objects.get(pk=private).wake_at, player.send("GET", parent)["ETag"]
    with CaptureQueriesContext(connection) as queries:
        staff.patch("/service", maintenance=True)
    assert [each for each in queries if "tables_" in each["sql"]] == []
    assert Service.current().maintenance
    assert player.send("GET", parent, headers={"If-None-Match": tag}).status_code == 200
    assert Table.objects.get(pk=private).wake_at == wakes_at
