"""Moves that share their trips to the database must each come out as if they had gone alone."""

import gc
import math
from contextlib import closing

import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player, Token
from accounts.players.services.credentials import issue_token
from blackjack_api.core import idempotency
from blackjack_api.core.db.group_commit import groups
from blackjack_api.core.db.group_commit.groups import LeftConvoy, keep_in_step, run_convoy, together
from blackjack_api.core.db.sql import own_connection_parameters
from tables.audit import run_audit
from tables.engine.state import State
from tables.play.store import wakeups
from tests.support.callers import Caller, InProcess, sit_and_bet
from tests.support.stored import real_table, stack_cards, table_id

LOW_CARDS = "2D 9S 3D 9H 4D 5D"


@pytest.fixture
def db(committing_db):
    """A move inside a transaction would leave its convoy."""


@pytest.fixture(autouse=True)
def however_slow_the_machine(monkeypatch):
    monkeypatch.setattr("tables.play.store.optimistic_reads.LASTS_MS", 60_000)
    monkeypatch.setattr(groups, "BOARDING_SECONDS", 60)


def ride(*calls):
    waiting = iter(calls)
    return run_convoy(lambda: next(waiting, None))


def move(caller, path, body=None, key=None):
    def call():
        try:
            own = Caller(InProcess(), token=caller.token, user=caller.user)
            return own.send("POST", path, body, {"Idempotency-Key": key} if key else None).status_code
        except LeftConvoy:
            return "left"

    return call


def total(player, table):
    return player.get(table)["seats"][0]["hands"][0]["total"]


@pytest.fixture
def dealt(staff, visitor):
    """Three players, each on 5 at a table of their own."""
    games = [(visitor.register(), real_table(staff, LOW_CARDS)) for _ in range(3)]
    for player, table in games:
        sit_and_bet(table, player)
    return games


@pytest.fixture
def elsewhere():
    with closing(psycopg.connect(**own_connection_parameters())) as second:
        yield second


def test_work_is_done_once_for_all_who_ask_and_the_last_waits_for_the_slowest():
    trips = []

    def read(items):
        trips.append(("read", items))
        return [2 * item for item in items]

    def write(items):
        trips.append(("write", items))
        return [-item for item in items]

    def reads_once():
        return together(write, together(read, 1), comes_last=True)

    def reads_twice():
        return together(write, together(read, together(read, 10)), comes_last=True)

    assert ride(reads_once, reads_twice) == [-2, -40]
    assert trips == [("read", [1, 10]), ("read", [20]), ("write", [2, 40])]


def test_a_failure_of_shared_work_reaches_each_who_asked_for_it_and_no_other():
    def fails(items):
        raise OSError("away")

    def asks():
        with pytest.raises(OSError, match="away"):
            together(fails, 1)
        return "told"

    assert ride(asks, lambda: together(list, 5), asks) == ["told", 5, "told"]


@pytest.mark.parametrize(("seconds", "riders"), [(60, 2), (0, 1)])
def test_a_latecomer_boards_only_early_on(monkeypatch, seconds, riders):
    monkeypatch.setattr(groups, "BOARDING_SECONDS", seconds)
    waiting = iter([lambda: together(list, together(list, 1)), None, lambda: 2])
    assert len(run_convoy(lambda: next(waiting, None))) == riders


def test_riders_take_each_step_together_and_before_any_trip():
    done = []

    def read(names):
        done.append(names)
        return names

    def rider(name, steps):
        def call():
            for step in range(steps):
                done.append(f"{name}{step}")
                keep_in_step()
            return together(read, name)

        return call

    assert ride(rider("a", 2), rider("b", 3)) == ["a", "b"]
    assert done == ["a0", "b0", "a1", "b1", "b2", ["a", "b"]]


def test_nobody_boards_once_the_others_have_written():
    written = []

    def write(items):
        written.extend(items)
        return items

    def first():
        together(write, "first", comes_last=True)
        keep_in_step()

    waiting = [first]
    run_convoy(lambda: waiting.pop() if waiting else (lambda: together(write, "late")) if written else None)
    assert written == ["first"]


def test_a_convoy_has_a_limit_however_many_wait():
    assert len(run_convoy(lambda: lambda: together(list, together(list, 1)))) == groups.MAX_GROUP_SIZE


@pytest.mark.postgres
def test_hits_at_three_tables_take_two_statements_in_all(dealt, monkeypatch):
    monkeypatch.setattr(idempotency, "_BYTES_BETWEEN_TRIMS", math.inf)  # a trim comes by chance, and would be a third
    hits = [move(player, f"{table}/hit", key="same for each player") for player, table in dealt]
    with CaptureQueriesContext(connection) as captured:
        assert ride(*hits) == [200] * 3
    assert (len(captured), [total(*game) for game in dealt], run_audit()) == (2, [9] * 3, [])


@pytest.mark.postgres
def test_other_processes_are_told_of_a_convoy_in_one_go(dealt, monkeypatch):
    told = []
    monkeypatch.setattr(wakeups, "ON_POSTGRES", True)
    monkeypatch.setattr(wakeups._notifier, "add", lambda topics: told.append(set(topics)))
    assert ride(*(move(player, f"{table}/hit") for player, table in dealt)) == [200] * 3
    (topics,) = told
    assert topics >= {table_id(table) for _, table in dealt}


@pytest.mark.postgres
def test_whole_rounds_at_shared_own_and_app_tables_settle_together(staff, player, other, app):
    shared, user = real_table(staff, "KD 9S QD 9H"), app.acting_for("u1")
    player.post(f"{shared}/join", buy_in=100)
    for each, cards in ((other, "KD TS 8D TH"), (user, "KD 9S QD 9H")):
        stack_cards(f"/tables/{each.get('/tables/@me')['id']}", cards)
    games = (player, shared), (other, "/tables/@me"), (user, "/tables/@me")
    for action, body in (("bet", {"amount": 10}), ("stand", None)):
        assert ride(*(move(each, f"{table}/{action}", body) for each, table in games)) == [200] * 3
    player.post(f"{shared}/leave")
    assert [each.get("/me")["bankroll"] for each, _ in games] == ["1010.00", "990.00", "1010.00"]
    assert run_audit() == []


@pytest.mark.postgres
def test_a_table_that_is_locked_sends_only_its_own_move_away(dealt, elsewhere):
    elsewhere.execute("SELECT 1 FROM tables_table WHERE id = %s FOR UPDATE", [table_id(dealt[1][1])])
    assert ride(*(move(player, f"{table}/hit") for player, table in dealt)) == [200, "left", 200]
    assert ([total(*game) for game in dealt], run_audit()) == ([9, 5, 9], [])


@pytest.mark.postgres
def test_nobody_waits_in_a_convoy_for_a_row_that_another_needs(dealt, elsewhere):
    elsewhere.execute("SELECT 1 FROM tables_hand WHERE table_id = %s FOR UPDATE", [table_id(dealt[1][1])])
    assert ride(*(move(player, f"{table}/hit") for player, table in dealt)) == ["left"] * 3
    assert [total(*game) for game in dealt] == [5] * 3


@pytest.mark.postgres
def test_a_repeat_spoils_no_other_move_and_has_no_second_effect(dealt):
    hits = [move(player, f"{table}/hit", key="once") for player, table in dealt]
    hits[0]()
    assert ride(*hits) == ["left"] * 3
    assert ([hit() for hit in hits], [total(*game) for game in dealt], run_audit()) == ([200] * 3, [9] * 3, [])


@pytest.mark.postgres
def test_a_revoked_token_and_a_refused_move_are_turned_away_alone(dealt):
    Token.objects.filter(player__username=dealt[0][0].name).delete()
    moves = [
        move(player, f"{table}/{name}") for (player, table), name in zip(dealt, ("hit", "split", "hit"), strict=True)
    ]
    assert ride(*moves) == [401, 409, 200]


@pytest.mark.postgres
def test_of_two_moves_at_one_table_the_first_is_made(player):
    """Each of a player's tokens has a line of its own for their table."""
    stack_cards(f"/tables/{player.get('/tables/@me')['id']}", LOW_CARDS)
    player.post("/tables/@me/bet", amount=10)
    twin = Caller(player.transport, token=issue_token(Player.objects.get(username=player.name)))
    assert ride(move(player, "/tables/@me/hit"), move(twin, "/tables/@me/stand")) == [200, "left"]
    assert (total(player, "/tables/@me"), run_audit()) == (9, [])


@pytest.mark.postgres
def test_a_move_leaves_no_table_for_the_cycle_collector(staff, player):
    table = real_table(staff, LOW_CARDS)
    sit_and_bet(table, player)
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, State) for each in gc.get_objects())
        player.post(f"{table}/hit")
        assert sum(isinstance(each, State) for each in gc.get_objects()) == before
    finally:
        gc.enable()
