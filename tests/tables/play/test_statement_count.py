import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import App
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, stack_cards

pytestmark = pytest.mark.postgres


@pytest.fixture(autouse=True)
def however_slow_the_machine(monkeypatch):
    monkeypatch.setattr("tables.play.store.optimistic_reads.MAX_READ_AGE_MS", 60_000)


def statements(caller, path, body=None):
    with CaptureQueriesContext(connection) as captured:
        response = caller.send("POST", path, body, {"Idempotency-Key": path + str(body)})
    assert response.status_code == 200
    return sum("SAVEPOINT" not in query["sql"] for query in captured)  # a test's stand-ins for BEGIN and COMMIT


@pytest.mark.parametrize("move", ["hit", "stand", "double", "split", "surrender"])
def test_a_move_that_does_not_end_the_round_takes_three(staff, player, other, move):
    table = real_table(staff, "8S KD 9S 8H QD 9H KC", surrender="late")  # a hit or a double busts, and is paid at once
    sit_and_bet(table, player, other)
    assert statements(player, f"{table}/{move}") == 3


def test_even_the_bet_that_shuffles_and_deals_takes_no_more_than_eleven(staff, player):
    table = real_table(staff, "2S 9S 3S")
    player.post(f"{table}/join")
    assert statements(player, f"{table}/bet", {"amount": 1}) <= 11


def test_settling_seven_seats_takes_no_more_than_one(staff, visitor):
    counts = []
    for seats in (1, 7):
        players = [visitor.register() for _ in range(seats)]
        table = real_table(staff, " ".join(["KD"] * seats + ["9S"] + ["QD"] * seats + ["9H"]))
        sit_and_bet(table, *players)
        counts.append([statements(player, f"{table}/stand") for player in players][-1])
    assert counts == [4, 4]


@pytest.fixture(params=["chips", "own"])
def drop_in(request, app):
    """Two users at a drop-in table with two seats, and the body that pays a cost there."""
    App.objects.update(currency=request.param)
    table = real_table(app, "8S KD 9S 8H QD 9H KC", drop_in=True, seats=2)
    users = [app.acting_for(name) for name in ("ann", "bob")]
    for user in users:
        user.get(table)
    return table, users, lambda cost: {"pay": cost} if request.param == "own" else {}


@pytest.mark.parametrize(("move", "cost"), [("hit", 0), ("stand", 0), ("double", 10), ("split", 10)])
def test_a_drop_in_bet_or_move_takes_no_more_than_a_seated_one(drop_in, move, cost):
    table, users, pay = drop_in
    assert [statements(user, f"{table}/bet", {"amount": 10} | pay(10)) for user in users] == [3, 3]
    assert statements(users[0], f"{table}/{move}", pay(cost)) == 3


def test_settling_a_drop_in_round_and_shuffling_for_the_next_take_one_more_each(drop_in):
    table, users, pay = drop_in
    for user in users:
        statements(user, f"{table}/bet", {"amount": 10} | pay(10))
    assert [statements(user, f"{table}/stand") for user in users] == [3, 4]
    stack_cards(table, "2S 2H 9S 3S 3H")
    assert [statements(user, f"{table}/again", pay(10)) for user in users] == [3, 4]
