import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.callers import sit_and_bet
from tests.support.stored import real_table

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
