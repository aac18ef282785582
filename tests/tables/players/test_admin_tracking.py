"""A player's results and limits, and the chips that pass between players."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tables.stats.services.flows import read_flows
from tables.stats.services.grader import grade_rounds
from tests.support.admin_pages import REPORT, words
from tests.support.forms import submit
from tests.support.operators import employ, player_page
from tests.support.stored import real_table, stack_cards
from tests.tables.stats.conftest import WIN, play

PLAYERS = "/admin/accounts/player/"
FLOWS = f"{PLAYERS}flows/"


def test_the_page_shows_visits_and_accuracy_to_those_who_may_see_hands(operator, staff, player, other):
    table = real_table(staff)
    player.post(f"{table}/join", buy_in=300)
    play(player, WIN, amount=100, table=table)
    play(player, "KS 6C QH TD 5S", "hit", amount=100)
    while grade_rounds():
        pass
    page, stats = operator.get(player_page(player)), player.get("/me/stats")
    assert dict(page.context["results"]) == {
        "Hands": 2,
        "Net": "0.00",
        "Decisions": 2,
        "Accuracy": "50.0%",
        "Cost of mistakes": "155.51",
        "Expected net": stats["expected_net"],
        "Luck": stats["luck"],
    }
    assert "still seated test 300.00 0.00 1 100.00 100.00" in words(page)
    limited = employ(other, permissions=["view_player"]).get(player_page(player)).text
    assert not any(each in limited for each in ("Accuracy", "Latest visits"))


def test_limits_are_shown_and_staff_cannot_loosen_them(operator, player):
    assert "They have set none" in words(operator.get(player_page(player)))
    until = timezone.now() + timedelta(days=2)
    player.ok("PUT", "/me/limits", {"max_bet": 5, "loss_per_day": 50, "break_until": until.isoformat()})
    before = player.ok("PUT", "/me/limits", {"max_bet": 20, "loss_per_day": None})
    page = words(operator.get(player_page(player)))
    assert f"Break Until {until.day} {until:%b %Y, %H:%M:%S} UTC Loss per day 50.00 Ends at" in page
    assert "Max bet 5.00 Rises to 20.00 at" in page
    submit(operator, player_page(player), max_bet="1000", has_limits="", break_until="")
    for action in ("disable", "enable"):
        submit(operator, player_page(player, action), reason="Asked")
    assert player.get("/me/limits") == before
    player.refused("limit_reached", "/tables/@me/bet", {"amount": 1})


def lose_to(dealer, loser, table, amount):
    dealer.post(f"{table}/join", dealer=True, buy_in=500)
    loser.post(f"{table}/join", buy_in=200)
    stack_cards(table, "KS 9C 5H 9D KC")
    loser.post(f"{table}/bet", amount=amount)
    for each in (loser, dealer, loser, dealer):
        if "hit" in each.get(table)["you"]["actions"]:
            each.post(f"{table}/hit")
    for each in (loser, dealer):
        each.post(f"{table}/leave")


def test_the_largest_flows_are_net_and_leave_out_the_house_and_practice(operator, staff, player, other, visitor):
    table, third = real_table(staff, variant="pontoon", seats=1), visitor.register("third")
    for dealer, loser, amount in ((player, other, 10), (player, other, 20), (other, player, 5), (player, third, 30)):
        lose_to(dealer, loser, table, amount)
    lose_to(third, player, player.open_table(variant="pontoon", seats=1), 7)
    play(other, WIN)
    shown = operator.get(FLOWS).context
    assert [(str(a), str(b), *rest) for a, b, *rest in shown["flows"]] == [
        ("third", "first", "30.00", 1),
        ("second", "first", "25.00", 3),
    ]
    assert [(str(winner), *rest) for winner, *rest in shown["winners"]] == [("first", "55.00", 2)]
    assert "No chips passed" in words(operator.get(FLOWS, {"last": timezone.now().date() - timedelta(days=1)}))
    assert all(FLOWS in operator.get(page).text for page in (PLAYERS, REPORT))
    assert employ(other, group="Cashier").get(FLOWS).status_code == 200
    assert employ(third, permissions=["view_hand"]).get(FLOWS).status_code == 403


@pytest.mark.parametrize("days", [("2020-01-01", "2020-02-01"), ("2020-01-02", "2020-01-01"), ("", "soon")])
def test_a_bad_period_for_flows_is_refused(operator, days):
    assert "errornote" in operator.get(FLOWS, dict(zip(("first", "last"), days, strict=True))).text


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-30", "9999-12-31"])
def test_flows_open_at_the_ends_of_time(operator, day):
    assert operator.get(FLOWS, {"first": day, "last": day}).status_code == 200


@pytest.mark.sqlite  # Postgres rightly scans tables that are so small
def test_flows_read_only_the_hands_of_those_who_played_each_other(db):
    with CaptureQueriesContext(connection) as queries:
        read_flows(0, 1)
    with connection.cursor() as cursor:
        plan = str(cursor.execute(f"EXPLAIN QUERY PLAN {queries[0]['sql']}").fetchall())
    assert all(index in plan for index in ("sums_of_day", "hands_by_table")), plan
    assert "SCAN dealing" not in plan
