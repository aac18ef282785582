from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F

from accounts.models import Erasure, Player
from blackjack_api.api.packed_answers import unpack
from blackjack_api.core.models import IdempotencyRecord
from tables.models import Round
from tables.services import deletion, erasure
from tables.services.erasure import erase_names
from tables.services.housekeeping import tidy_up
from tests.support.stored import real_table, stack_cards
from tests.tracking.conftest import WIN, play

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
    staff.post(f"/players/{NAME}/adjustments", amount=5, reason="A prize")
    leaver.refused("already_seated", "/me", {"confirm": NAME}, "DELETE")
    staff.post(f"{played}/kick", player=NAME, reason=f"{NAME} was rude")
    return leaver


@pytest.mark.parametrize("in_background", [False, True])
def test_the_name_is_left_nowhere(leaver, player, visitor, monkeypatch, in_background):
    assert {"Event", "Round", "Hand", "Table", "IdempotencyRecord", "LogEntry"} <= mentions()
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 0 if in_background else 60)
    for size in ("EVENTS", "ROUNDS", "ROUNDS_PASSED", "HANDS", "ANSWERS") if in_background else ():
        monkeypatch.setattr(erasure, size, 2)
    leaver.refused("invalid", "/me", {"confirm": "first"}, "DELETE")
    leaver.ok("DELETE", f"/me?confirm={NAME.lower()}")
    assert Erasure.objects.exists() == in_background
    while erase_names() or tidy_up():
        pass
    assert mentions() == set()
    leaver.refused("not_authenticated", "/me", method="GET")
    assert [each["username"] for each in visitor.all_of("/leaderboard")] == ["first"]
    assert Player.objects.get(deleted_at__isnull=False).bankroll.balance == 1025_00


def test_whoever_takes_the_name_inherits_nothing_and_keeps_their_own_history(leaver, visitor, staff, monkeypatch):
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
    while erase_names():
        pass
    assert (heir.get(f"{table}/rounds"), heir.get(f"{table}/events")) == before


def test_play_before_their_time_or_in_another_world_adds_no_step(visitor, player, app, monkeypatch):
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 0)
    monkeypatch.setattr(erasure, "ROUNDS", 1)
    for _ in range(5):
        play(player, WIN)
    Round.objects.update(settled_at=F("settled_at") - timedelta(hours=1))
    passer_by = visitor.register()
    app.open_table(practice=False)
    passer_by.ok("DELETE", "/me", {"confirm": passer_by.name})
    assert len(list(iter(erase_names, False))) == 5  # one for each kind of record


def test_an_apps_player_is_deleted_only_by_the_app_and_loses_their_display_name(app):
    name = app.ok("PUT", "/app/players/one", {"display_name": SHOWN})["username"]
    play(app.acting_for("one"), WIN)
    app.acting_for("one").refused("forbidden", "/me", {"confirm": name}, "DELETE")
    app.ok("DELETE", "/app/players/one")
    while erase_names():
        pass
    assert mentions() == set()
