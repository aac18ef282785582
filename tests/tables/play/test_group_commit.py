"""Moves that share their trips to the database must each come out as if they had gone alone."""

import math
from contextlib import closing
from functools import partial

import psycopg
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import Player, Token
from accounts.players.services.credentials import issue_token
from blackjack_api.core import idempotency
from blackjack_api.core.db.group_commit import groups
from blackjack_api.core.db.group_commit.groups import RetryAlone, run_group, shared
from blackjack_api.core.db.sql import own_connection_parameters
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Heartbeat
from tables.audit import run_audit
from tests.support.callers import Caller, InProcess, sit_and_bet
from tests.support.stored import real_table, stack_cards, table_id

LOW_CARDS = "2D 9S 3D 9H 4D 5D"


@pytest.fixture
def db(committing_db):
    """A move inside a transaction would leave its group."""


@pytest.fixture(autouse=True)
def however_slow_the_machine(monkeypatch):
    monkeypatch.setattr("tables.play.store.optimistic_reads.MAX_READ_AGE_MS", 60_000)
    monkeypatch.setattr(groups, "JOINING_SECONDS", 60)
    monkeypatch.setattr(idempotency, "_BYTES_BETWEEN_TRIMS", math.inf)  # a trim comes by chance, and leaves the group


def in_one_group(*calls):
    """Their results. A None among them stands for a moment at which no request is waiting."""
    results = {}

    def run(place, call):
        results[place] = call()

    waiting = (call and partial(run, place, call) for place, call in enumerate(calls))
    run_group(lambda: next(waiting, None))
    return [results[place] for place in sorted(results)]


def move(caller, path, body=None, key=None):
    def call():
        try:
            own = Caller(InProcess(), token=caller.token, user=caller.user)
            return own.send("POST", path, body, {"Idempotency-Key": key} if key else None).status_code
        except RetryAlone:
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
        return shared(write, shared(read, 1), is_commit=True)

    def reads_twice():
        return shared(write, shared(read, shared(read, 10)), is_commit=True)

    assert in_one_group(reads_once, reads_twice) == [-2, -40]
    assert trips == [("read", [1, 10]), ("read", [20]), ("write", [2, 40])]


def test_a_failure_of_shared_work_reaches_each_who_asked_for_it_and_no_other():
    def fails(items):
        raise OSError("away")

    def asks():
        with pytest.raises(OSError, match="away"):
            shared(fails, 1)
        return "told"

    assert in_one_group(asks, lambda: shared(list, 5), asks) == ["told", 5, "told"]


@pytest.mark.parametrize(("seconds", "size"), [(60, 2), (0, 1)])
def test_a_latecomer_joins_only_early_on(monkeypatch, seconds, size):
    monkeypatch.setattr(groups, "JOINING_SECONDS", seconds)
    assert len(in_one_group(lambda: shared(list, shared(list, 1)), None, lambda: 2)) == size


def test_nobody_joins_once_the_others_have_committed():
    assert in_one_group(lambda: shared(list, "first", is_commit=True), None, lambda: "late") == ["first"]


def test_a_group_has_a_limit_however_many_wait():
    assert len(in_one_group(*[lambda: shared(list, shared(list, 1))] * 100)) == groups.MAX_GROUP_SIZE


@pytest.mark.postgres
def test_hits_at_three_tables_take_three_statements_in_all(dealt):
    hits = [move(player, f"{table}/hit", key="same for each player") for player, table in dealt]
    with CaptureQueriesContext(connection) as captured:
        assert in_one_group(*hits) == [200] * 3
    assert (len(captured), [total(*game) for game in dealt], run_audit()) == (3, [9] * 3, [])


@pytest.mark.postgres
def test_browser_sessions_share_a_commit_too(dealt):
    def hit(player, table):
        browser = Client()
        browser.force_login(Player.objects.get(username=player.name))
        return lambda: browser.post(f"/api/v1{table}/hit").status_code

    hits = [hit(*game) for game in dealt]
    with CaptureQueriesContext(connection) as captured:
        assert in_one_group(*hits) == [200] * 3
    assert (sum("UPDATE" in query["sql"] for query in captured), [total(*game) for game in dealt]) == (1, [9] * 3)


@pytest.mark.postgres
@pytest.mark.parametrize(
    "statement", ["UPDATE core_pulse SET beat_at = 7", "SELECT 7 FROM core_pulse FOR NO KEY UPDATE"]
)
def test_a_request_that_writes_or_locks_early_is_logged_and_sent_away_first(db, caplog, statement):
    def breaks_the_rules():
        with pytest.raises(RetryAlone), connection.cursor() as cursor:
            cursor.execute(statement)
        return "left"

    assert in_one_group(breaks_the_rules) == ["left"]
    assert [(record.levelname, statement in record.message) for record in caplog.records] == [("ERROR", True)]
    assert not Heartbeat.objects.filter(beat_at=7).exists()


@pytest.mark.postgres
def test_a_request_that_writes_after_its_commit_is_logged_but_never_run_again(db, caplog):
    def writes_late():
        shared(list, True, is_commit=True)
        with write_transaction():
            return Heartbeat.objects.update(counted_until=7)

    assert (in_one_group(writes_late), [record.levelname for record in caplog.records]) == ([1], ["ERROR"])


@pytest.mark.postgres
def test_a_move_that_trims_the_stored_responses_runs_alone(dealt, monkeypatch, caplog):
    monkeypatch.setattr(idempotency, "_BYTES_BETWEEN_TRIMS", 0)
    player, table = dealt[0]
    assert (in_one_group(move(player, f"{table}/hit", key="k")), total(player, table), caplog.text) == (["left"], 5, "")


@pytest.mark.postgres
def test_whole_rounds_at_shared_own_and_app_tables_settle_together(staff, player, other, app):
    shared, user = real_table(staff, "KD 9S QD 9H"), app.acting_for("u1")
    player.post(f"{shared}/join", buy_in=100)
    for each, cards in ((other, "KD TS 8D TH"), (user, "KD 9S QD 9H")):
        stack_cards(f"/tables/{each.get('/tables/@me')['id']}", cards)
    games = (player, shared), (other, "/tables/@me"), (user, "/tables/@me")
    for action, body in (("bet", {"amount": 10}), ("stand", None)):
        assert in_one_group(*(move(each, f"{table}/{action}", body) for each, table in games)) == [200] * 3
    player.post(f"{shared}/leave")
    assert [each.get("/me")["bankroll"] for each, _ in games] == ["1010.00", "990.00", "1010.00"]
    assert run_audit() == []


@pytest.mark.postgres
def test_a_table_that_is_locked_sends_only_its_own_move_away(dealt, elsewhere):
    elsewhere.execute("SELECT 1 FROM tables_table WHERE id = %s FOR UPDATE", [table_id(dealt[1][1])])
    assert in_one_group(*(move(player, f"{table}/hit") for player, table in dealt)) == [200, "left", 200]
    assert ([total(*game) for game in dealt], run_audit()) == ([9, 5, 9], [])


@pytest.mark.postgres
def test_nobody_waits_in_a_group_for_a_row_that_another_needs(dealt, elsewhere):
    elsewhere.execute("SELECT 1 FROM tables_hand WHERE table_id = %s FOR UPDATE", [table_id(dealt[1][1])])
    assert in_one_group(*(move(player, f"{table}/hit") for player, table in dealt)) == ["left"] * 3
    assert [total(*game) for game in dealt] == [5] * 3


@pytest.mark.postgres
def test_a_repeat_spoils_no_other_move_and_has_no_second_effect(dealt):
    hits = [move(player, f"{table}/hit", key="once") for player, table in dealt]
    hits[0]()
    assert in_one_group(*hits) == ["left"] * 3
    assert ([hit() for hit in hits], [total(*game) for game in dealt], run_audit()) == ([200] * 3, [9] * 3, [])


@pytest.mark.postgres
def test_a_revoked_token_and_a_refused_move_are_turned_away_alone(dealt):
    Token.objects.filter(player__username=dealt[0][0].name).delete()
    moves = [
        move(player, f"{table}/{name}") for (player, table), name in zip(dealt, ("hit", "split", "hit"), strict=True)
    ]
    assert in_one_group(*moves) == [401, 409, 200]


@pytest.mark.postgres
def test_of_two_moves_at_one_table_the_first_is_made(player):
    """Each of a player's tokens has a line of its own for their table."""
    stack_cards(f"/tables/{player.get('/tables/@me')['id']}", LOW_CARDS)
    player.post("/tables/@me/bet", amount=10)
    twin = Caller(player.transport, token=issue_token(Player.objects.get(username=player.name)))
    assert in_one_group(move(player, "/tables/@me/hit"), move(twin, "/tables/@me/stand")) == [200, "left"]
    assert (total(player, "/tables/@me"), run_audit()) == (9, [])


def test_requests_that_begin_with_different_reads_share_the_next_one():
    served = []

    def operation(name):
        return lambda items: served.append((name, len(items))) or items

    token, app_key, table = map(operation, ("token", "app key", "table"))

    def request(credential):
        return lambda: [shared(run, None) for run in (credential, table)]

    in_one_group(request(token), request(app_key), request(token))
    assert served == [("token", 2), ("app key", 1), ("table", 3)]
