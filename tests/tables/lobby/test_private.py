import logging
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.db.models import F

from blackjack_api.core.models import IdempotencyRecord
from tables.audit import run_audit
from tables.lobby.services import private
from tables.lobby.services.opening import open_table
from tables.models import Event, Member, Table
from tables.play.services.deadlines import Deadlines
from tests.support.jobs import tidy_up
from tests.support.stored import stack_cards, table_id


@pytest.fixture(autouse=True)
def classic(db):
    open_table(name="Classic", rules={"decks": 4, "min_bet": 5, "turn_seconds": 600})
    yield
    assert run_audit() == []


def open_private(owner, **more):
    view = owner.post("/tables", **{"name": "Friends", "private": True} | more)
    return f"/tables/{view['id']}", view["invite"]


def in_a_hand(guest, table, invite):
    stack_cards(table, "KS 9C QH 9D")
    guest.post(f"{table}/join", invite=invite)
    guest.post(f"{table}/bet", amount=10)


def listed(caller, query=""):
    return {each["id"] for each in caller.all_of(f"/tables?{query}")}


def test_friends_play_for_bankrolls_and_only_the_owner_sees_the_invite(player, other, visitor, staff, caplog):
    caplog.set_level(logging.INFO)
    table, invite = open_private(player, rules={"seats": 2, "decks": None})
    other.refused("not_found", f"{table}/join")
    watched = visitor.get(f"{table}?invite={invite}")
    assert (watched["like"], watched["rules"]["decks"], watched["rules"]["seats"]) == ("classic", 4, 2)
    in_a_hand(other, table, f" {invite.upper()}\n")
    other.post(f"{table}/stand")
    other.post(f"{table}/leave")
    assert other.get("/me")["bankroll"] == "1010.00"
    assert ["invite" in caller.get(table) for caller in (player, other, staff)] == [True, False, False]
    assert listed(player, "mine=true") == listed(other, "mine=true") == {table_id(table)}
    assert listed(staff) == {"classic"}
    staff.refused("forbidden", f"{table}/join")
    assert invite not in str([vars(record) for record in caplog.records]) + str(list(Event.objects.values()))


@pytest.mark.parametrize(
    "wish",
    [{"rules": {"blackjack_pays": "2:1"}}, {"rules": {"min_bet": 1}}, {"rules": {"seats": 0}}, {"variant": "exposure"},
     {"script": ["AS"]}, {"practice": True}, {"players": ["North"]}, {"like": "nowhere"},
     {"private": False, "practice": True, "like": "classic"}],
    ids=str,
)  # fmt: skip
def test_a_player_cannot_invent_the_game(player, wish):
    player.refused("invalid", "/tables", {"name": "Friends", "private": True} | wish)
    assert Table.objects.count() == 1


def test_a_change_of_the_original_reaches_a_table_in_use_unasked_and_another_when_it_is_read(player, other, staff):
    (busy, invite), (idle, _) = open_private(player), open_private(player)
    other.post(f"{busy}/join", invite=invite)
    staff.patch("/tables/classic", rules={"decks": 2})
    assert Deadlines().sweep() == 1
    assert Table.objects.get(pk=table_id(busy)).state["rules"]["decks"] == player.get(idle)["rules"]["decks"] == 2
    staff.patch("/tables/classic", status="closed")
    other.refused("table_closed", f"{busy}/bet", {"amount": 5})


def test_a_kicked_player_plays_on_and_then_sees_nothing_even_by_an_old_key(player, other):
    table, invite = open_private(player)
    in_a_hand(other, table, invite)
    other.refused("forbidden", f"{table}/kick", {"player": "first"})
    assert player.post(f"{table}/kick", player="SECOND")["seats"][0]["leaving"]
    assert other.send("POST", f"{table}/stand", None, {"Idempotency-Key": "k"}).json()["seats"] == []
    assert (other.get("/me")["bankroll"], Member.objects.count()) == ("1010.00", 0)
    IdempotencyRecord.objects.update(body="")
    other.refused("not_found", f"{table}/stand", headers={"Idempotency-Key": "k"})
    other.refused("not_found", f"{table}/join", {"invite": invite})
    other.post(f"{table}/join?invite={player.get(table)['invite']}")


def test_a_kick_ends_the_invite_for_everyone_and_other_members_stay(visitor, player, other):
    (table, invite), friend = open_private(player), visitor.register()
    for guest in (other, friend):
        guest.post(f"{table}/join", invite=invite)
    friend.post(f"{table}/leave")
    assert player.post(f"{table}/kick", player="second")["invite"] != invite
    for outsider in (other, visitor, visitor.register()):
        outsider.refused("not_found", f"{table}?invite={invite}", method="GET")
    assert friend.post(f"{table}/join")["you"]["seat"] == 1


def test_an_upgrade_ends_the_invites_that_kicked_players_hold(visitor, player, other):
    (table, invite), (untouched, kept) = open_private(player), open_private(player)
    other.post(f"{table}/join", invite=invite)
    for path, banned in ((table, [999]), (untouched, [])):
        row = Table.objects.get(pk=table_id(path))
        row.state["private"]["banned"] = banned
        row.save()
    import_module("tables.migrations.0017_renew_invites_after_kicks").renew_invites(apps, None)
    visitor.refused("not_found", f"{table}?invite={invite}", method="GET")
    assert (player.get(untouched)["invite"], other.post(f"{table}/leave")["seats"]) == (kept, [])


def test_it_has_no_more_seats_than_its_original_and_a_fresh_shoe_for_each_round(player):
    body = {"name": "Big", "private": True, "rules": {"seats": 8}}
    assert "at most 7" in player.refused("invalid", "/tables", body)["detail"]
    table, _ = open_private(player, rules={"seats": 2})
    player.refused("invalid", table, {"rules": {"seats": 8}}, "PATCH")
    assert player.patch(table, rules={"seats": 7})["rules"]["penetration"] == 0
    player.post(f"{table}/join")
    for number in (2, 3):
        if (view := player.post(f"{table}/bet", amount=5))["turn"]:
            view = player.post(f"{table}/stand")
        assert view["shoe"]["number"] == number


def test_a_deleted_table_finishes_its_round_leaves_all_lists_and_keeps_its_history(player, other):
    table, invite = open_private(player)
    in_a_hand(other, table, invite)
    assert [player.send("DELETE", table).status_code for _ in range(2)] == [204, 204]
    assert listed(player, "mine=true") == listed(other, "mine=true") == set()
    other.post(f"{table}/stand")
    assert (other.get("/me")["bankroll"], len(other.all_of(f"{table}/rounds"))) == ("1010.00", 1)
    player.refused("table_closed", table, {"status": "open"}, "PATCH")


def test_staffs_kicks_and_deletions_are_logged_and_a_listed_table_is_not_deleted(player, staff):
    table, _ = open_private(player)
    player.post(f"{table}/join")
    staff.post(f"{table}/kick", player="first", reason="Rude")
    staff.ok("DELETE", table)
    staff.refused("forbidden", "/tables/classic", method="DELETE")
    assert [entry.change_message for entry in LogEntry.objects.order_by("pk")] == [
        "Kicked first. Reason: Rude",
        "Deleted: status from open to closed.",
    ]


def test_a_players_tables_are_limited(player, monkeypatch):
    monkeypatch.setattr(private, "MAX_OPEN", 2)
    monkeypatch.setattr(private, "MAX_OPENED_PER_DAY", 3)
    wish, (first, _), (second, _) = {"name": "T", "private": True}, open_private(player), open_private(player)
    assert "DELETE" in player.refused("limit_reached", "/tables", wish)["detail"]
    player.patch(first, status="closed")
    open_private(player)
    player.refused("limit_reached", first, {"status": "open"}, "PATCH")
    player.ok("DELETE", second)
    assert "24 hours" in player.refused("limit_reached", "/tables", wish)["detail"]
    assert player.patch(first, status="open")["status"] == "open"


def test_a_table_long_unused_closes_and_stakes_go_home(player):
    (old, _), (recent, _) = open_private(player), open_private(player)
    player.post(f"{old}/join")
    player.patch(old, status="paused")
    Table.objects.update(changed_at=F("changed_at") - timedelta(days=29))
    Table.objects.exclude(pk=table_id(recent)).update(changed_at=F("changed_at") - timedelta(days=2))
    tidy_up()
    assert [player.get(table)["status"] for table in (old, recent, "/tables/classic")] == ["closed", "open", "open"]
    assert player.get("/me")["bankroll"] == "1000.00"


def test_the_lists_filters(player, other, staff, visitor):
    open_table(name="Full", rules={"seats": 1})
    open_table(name="Pontoon", variant="pontoon", rules={"seats": 1})
    open_table(name="Paused")
    staff.patch("/tables/paused", status="paused")
    player.post("/tables/full/join")
    other.post("/tables/pontoon/join", dealer=True)
    practice, friends = table_id(player.open_table()), table_id(open_private(player)[0])
    assert listed(visitor, "free_seats=true") == {"classic", "pontoon"}
    assert listed(visitor, "variant=Pontoon&free_seats=false") == {"pontoon"}
    assert listed(visitor, "status=paused") == {"paused"}
    assert listed(player, "mine=true&limit=1") == {"full", practice, friends}
    assert listed(player, "mine=true&free_seats=true&practice=true") == {practice}
    assert {each["id"] for each in player.all_of("/tables?mine=true") if each["owned"]} == {practice, friends}
    visitor.refused("not_authenticated", "/tables?mine=true", method="GET")
