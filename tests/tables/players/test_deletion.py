from importlib import import_module

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.models import Erasure, Player, Transfer
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import unpack
from tables.models import DecisionStatistics, Stay, StayBackfill
from tables.players.services import deletion, erasure, record_erasure, stay_backfill
from tables.players.services.erasure import erase_names
from tables.stats.services.grader import grade_rounds
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, stack_cards
from tests.tables.stats.conftest import WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")

NAME, SHOWN = "Marguerite", "Margot 名"


def mentions():
    rows = [(model, str(row).lower()) for model in apps.get_models() for row in model._base_manager.values_list()]
    rows += [(IdempotencyRecord, unpack(each.body).decode().lower()) for each in IdempotencyRecord.objects.all()]
    return {model.__name__ for model, row in rows if NAME.lower() in row or "margot" in row}


@pytest.fixture
def leaver(visitor, player, staff):
    """Their name is in seats, queues, logs, other players' stored answers and the admin's log."""
    leaver, played, full = visitor.register(NAME), real_table(staff), real_table(staff, WIN, seats=1)
    leaver.patch("/me", display_name=SHOWN)
    leaver.post(f"{played}/join")
    play(leaver, WIN, table=played)
    play(leaver, WIN)
    player.post(f"{full}/join")
    player.post(f"{full}/bet", amount=1)
    leaver.post(f"{full}/join")
    player.send("POST", f"{full}/stand", None, {"Idempotency-Key": "k"})
    for owner, guest in ((leaver, player), (player, leaver)):
        friends = owner.post("/tables", name=f"{owner.name}'s table", private=True)
        guest.send("POST", f"/tables/{friends['id']}/join", {"invite": friends["invite"]}, {"Idempotency-Key": "j"})
        guest.post(f"/tables/{friends['id']}/leave")
    leaver.post("/tables", name=f"{NAME} practises", practice=True)
    lesson = player.open_table()
    for step in ({}, {"amount": 1}):
        stack_cards(lesson, "KS QS 9C KH QH 9D")
        for each in (player, leaver):
            each.post(f"{lesson}/{'bet' if step else 'join'}", **step)
    staff.post(f"/players/{NAME}/adjustments", amount=2, reason="A prize")
    staff.send(
        "POST", f"/players/{NAME}/adjustments", {"amount": 3, "reason": f"For {NAME}"}, {"Idempotency-Key": NAME}
    )
    leaver.refused("already_seated", "/me", {"confirm": NAME}, "DELETE")
    staff.post(f"{played}/kick", player=NAME, reason=f"{NAME} was rude")
    return leaver


def as_a_release_stored_it():
    Stay.objects.all().delete()
    IdempotencyRecord.objects.update(subject=None, version=None)
    import_module("tables.migrations.0019_stays_of_those_present").begin_stays(apps, None)


def erase_all():
    while erase_names():
        pass


@pytest.mark.parametrize("by_a_release", [False, True])
@pytest.mark.parametrize("in_background", [False, True])
def test_the_name_is_left_nowhere(leaver, player, visitor, monkeypatch, in_background, by_a_release):
    assert {"Event", "Round", "Hand", "Table", "IdempotencyRecord", "LogEntry", "Transfer"} <= mentions()
    if by_a_release:
        as_a_release_stored_it()
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 0 if in_background else 60)
    if in_background:
        for module in (record_erasure, stay_backfill):
            for size in ("EVENTS", "ROUNDS", "RESPONSES"):
                monkeypatch.setattr(module, size, 2)
        for size in ("ROWS", "LOG_ENTRIES"):
            monkeypatch.setattr(erasure, size, 1)
    leaver.refused("invalid", "/me", {"confirm": "first"}, "DELETE")
    leaver.ok("DELETE", f"/me?confirm={NAME.lower()}")
    assert Erasure.objects.exists() == (in_background or by_a_release)
    erase_all()
    assert (mentions(), Erasure.objects.count(), StayBackfill.objects.count()) == (set(), 0, 0)
    leaver.refused("not_authenticated", "/me", method="GET")
    assert [each["username"] for each in visitor.all_of("/leaderboard")] == ["first"]
    assert Player.objects.get(deleted_at__isnull=False).bankroll.balance == 1025_00


@pytest.mark.parametrize("by_a_release", [False, True])
def test_whoever_takes_the_name_inherits_nothing_and_keeps_their_own_history(
    leaver, visitor, staff, monkeypatch, by_a_release
):
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 0)
    leaver.ok("DELETE", "/me", {"confirm": NAME})
    heir, table = visitor.register(NAME), real_table(staff)
    assert (heir.get("/me/stats")["hands"], heir.all_of("/tables?mine=true"), heir.get("/tables/@me")["round"]) == (
        0,
        [],
        0,
    )
    heir.post(f"{table}/join")
    play(heir, WIN, table=table)
    before = heir.get(f"{table}/rounds"), heir.get(f"{table}/events")
    if by_a_release:
        as_a_release_stored_it()
    erase_all()
    assert (heir.get(f"{table}/rounds"), heir.get(f"{table}/events")) == before


def test_an_apps_player_is_deleted_only_by_the_app_and_loses_their_display_name(app):
    name = app.ok("PUT", "/app/players/one", {"display_name": SHOWN})["username"]
    play(app.acting_for("one"), WIN)
    app.acting_for("one").refused("forbidden", "/me", {"confirm": name}, "DELETE")
    app.ok("DELETE", "/app/players/one")
    erase_all()
    assert mentions() == set()


def test_an_external_id_is_left_nowhere(app, staff):
    key = {"Idempotency-Key": f"daily {NAME}"}
    paid = app.send("POST", f"/app/players/{NAME}/adjustments", {"amount": 1, "reason": f"For {NAME}"}, key).json()
    staff.post(f"/players/{paid['username']}/adjustments", amount=1, reason=f"{NAME} asked")
    app.acting_for(NAME).send("POST", "/tables/@me/bet", {"amount": 1}, key)
    app.ok("DELETE", f"/app/players/{NAME}")
    erase_all()
    assert mentions() == set()


def work_of(action):
    """The queries, and what the database did for them: rows read on Postgres, and instructions on SQLite."""
    # Each move leaves a dead version of its table's row, which nothing clears away within the test's one transaction.
    # So of `tables_table`, only the live rows that are fetched count, and not the entries of its indexes.
    read = """
        SELECT pg_stat_get_xact_tuples_fetched('tables_table'::regclass) + sum(CASE
            WHEN oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'tables_table'::regclass)
            THEN pg_stat_get_xact_tuples_fetched(oid) ELSE pg_stat_get_xact_tuples_returned(oid)
        END) FROM pg_class WHERE relnamespace = 'public'::regnamespace
    """
    instructions = []
    if ON_POSTGRES:
        with connection.cursor() as cursor:  # so that it plans as it would for tables of a real size
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL cpu_tuple_cost = 1; ANALYZE")
        before = fetch_one(read)[0]
    else:
        connection.connection.set_progress_handler(lambda: instructions.append(1), 1)
    with CaptureQueriesContext(connection) as queries:
        action()
    if not ON_POSTGRES:
        connection.connection.set_progress_handler(None, 1)
    return len(queries), int(fetch_one(read)[0] - before) if ON_POSTGRES else len(instructions)


@pytest.mark.parametrize("by_a_release", [False, True])
@pytest.mark.parametrize("only_queued", [False, True])
def test_the_work_grows_with_the_players_own_history_only(
    visitor, staff, player, other, monkeypatch, only_queued, by_a_release
):
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 60)
    keys = iter(range(10**6))

    def keyed(caller, path, **body):
        assert caller.send("POST", path, body, {"Idempotency-Key": str(next(keys))}).status_code < 300

    def round_at(table, caller):
        stack_cards(table, WIN)
        keyed(caller, f"{table}/bet", amount=1)
        keyed(caller, f"{table}/stand")

    def work_after(others):
        leaver, table = visitor.register(f"{NAME}{others}"), real_table(staff, seats=1)
        for caller in (player, leaver) if only_queued else (leaver, player):
            keyed(caller, f"{table}/join", buy_in=1)
        round_at(table, player if only_queued else leaver)
        keyed(leaver, f"{table}/leave")
        round_at(table, player)
        for _ in range(others):
            round_at(table, player)
            elsewhere = real_table(staff, seats=1)
            for caller in (player, other):
                keyed(caller, f"{elsewhere}/join", buy_in=1)
            round_at(elsewhere, player)
            keyed(staff, "/players/first/adjustments", amount=1, reason="A prize")
        if by_a_release:
            as_a_release_stored_it()
            erase_all()
        work = work_of(lambda: leaver.ok("DELETE", "/me", {"confirm": leaver.name}))
        assert (mentions(), Erasure.objects.count()) == (set(), 0)
        return work

    work_after(0)  # so that caches are filled, and no table is empty
    (queries, reading), (queries_among_many, reading_among_many) = work_after(1), work_after(30)
    assert queries_among_many == queries
    assert reading_among_many <= reading + 25


@pytest.fixture
def two_deleted(visitor, staff, monkeypatch):
    """The first has played much more than the second. Each turn is one step."""
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 0)
    monkeypatch.setattr(erasure, "TURN_SECONDS", 0)
    monkeypatch.setattr(erasure, "TURNS_AT_A_TIME", 1)
    monkeypatch.setattr(record_erasure, "EVENTS", 5)
    for name, rounds in (("regular", 15), (NAME, 1)):
        leaver = visitor.register(name)
        for _ in range(rounds):
            play(leaver, WIN)
        leaver.ok("DELETE", "/me", {"confirm": name})


def test_a_long_history_holds_up_no_other_deletion(two_deleted):
    while Erasure.objects.count() == 2:
        assert erase_names()
    assert (mentions(), Erasure.objects.get().names[0]) == (set(), "regular")


def test_an_erasure_that_fails_holds_up_no_other_and_is_tried_again(two_deleted, monkeypatch, caplog):
    monkeypatch.setattr(erasure, "RETRY_MS", 60_000)
    first = Erasure.objects.filter(pk=Erasure.objects.earliest("pk").pk)
    first.update(place=1, step=1)  # where a table's id belongs
    erase_all()
    assert (mentions(), first.exists(), caplog.text.count("will be tried again")) == (set(), True, 1)
    first.update(place=None, due_at=0)
    erase_all()
    assert not first.exists()


def test_two_who_played_together_both_go(visitor, staff):
    table, leavers = real_table(staff, "KS QS 9C KH QH 9D"), [visitor.register(each) for each in (NAME, "Margot")]
    sit_and_bet(table, *leavers)
    for action in ("stand", "leave"):
        for each in leavers:
            each.post(f"{table}/{action}")
    for each in leavers:
        each.ok("DELETE", "/me", {"confirm": each.name})
    erase_all()
    assert mentions() == set()


def test_rounds_that_are_graded_afterwards_leave_no_habits(player, other):
    for each in (player, other):
        play(each, WIN)
    player.ok("DELETE", "/me", {"confirm": player.name})
    grade_rounds()
    assert [habit.player.username for habit in DecisionStatistics.objects.all()] == [other.name]


@pytest.mark.parametrize("field", Transfer._meta.fields, ids=lambda field: field.name)
def test_a_reason_can_only_be_emptied_and_nothing_can_change_with_it(staff, player, field):
    staff.post("/players/first/adjustments", amount=1, reason="A prize")
    line, grant = Transfer.objects.filter(kind="adjustment"), Transfer.objects.filter(kind="grant").earliest("pk")
    other_values = {"id": 10**9, "table": "x", "reference": "x", "reason": "Forged", "target": "bankroll:0"}
    changes = {"reason": "", field.attname: other_values.get(field.name, getattr(grant, field.attname))}
    changes |= {"source_id": grant.target_id} if field.name == "source" else {}
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        line.update(**changes)
    assert line.update(reason="") == 1
