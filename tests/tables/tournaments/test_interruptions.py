"""What a deletion, a ban, maintenance, an outage, a new season and a restore do to a tournament."""

from datetime import datetime, timedelta

import pytest
from django.db.models import F

from accounts.models import Player
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.models import Heartbeat, Outage, Service
from blackjack_api.values.times import to_datetime
from tables.models import Tournament
from tables.play.services.changes import apply_overdue_deadlines
from tables.play.services.reseeding import reseed_tables
from tables.play.services.season_change import apply_seasons
from tables.players.services.erasure import erase_names
from tables.players.services.removal import remove_everywhere, unseat_disabled
from tests.support.stored import let_pass, stack_cards, table_id
from tests.support.tournaments import open_tournament, play_hand, row_of, run_job, soon, table_of


def delete(player):
    player.ok("DELETE", f"/me?confirm={player.name}")
    while erase_names():
        pass


def disable(player):
    Player.objects.filter(username=player.name).update(is_active=False)
    return Player.objects.get(username=player.name)


def test_a_deleted_host_leaves_no_name_and_holds_no_fee(player, other, visitor):
    third = visitor.register()
    waiting = open_tournament(player, player, other, name=f"{player.name}'s", private=True, entry_fee=10)
    running = open_tournament(
        player, player, other, third, name=f"{player.name}'s", private=True, entry_fee=10, players=3, hands=1
    )
    table = table_of(running, other)
    delete(player)
    play_hand(table, {other: 10, third: 10}, winners=[other])
    run_job()
    assert (other.get(waiting)["status"], other.get("/me")["bankroll"]) == ("cancelled", "1020.00")
    pages = (
        "/tournaments",
        f"{running}/standings",
        "/me/hands",
        "/me/ledger",
        table,
        f"{table}/events",
        f"{table}/rounds",
    )
    assert player.name not in str([other.get(page) for page in pages])


def test_a_ban_gives_the_fee_back_before_the_start_and_forfeits_it_after(player, other, staff):
    waiting, missed = (open_tournament(staff, player, entry_fee=10) for _ in range(2))
    running = open_tournament(staff, player, other, entry_fee=10, players=2)
    banned = disable(player)
    assert staff.post(f"{missed}/start")["entrants"] == 0
    unseat_disabled()
    remove_everywhere(banned)
    run_job()
    assert (staff.get(waiting)["entrants"], other.get(running)["you"]["prize"]) == (0, "20.00")
    assert Player.objects.get(pk=banned.pk).bankroll.balance == 990_00


def test_a_new_season_cancels_those_with_fees(player, other, staff):
    paid, free = (open_tournament(staff, player, other, entry_fee=fee, players=2) for fee in (100, 0))
    staff.post("/seasons", name="Spring", bankroll=50)
    apply_seasons()
    assert player.refused("table_closed", f"{open_tournament(staff, entry_fee=1)}/enter")["reason"] == "new_season"
    run_job()
    apply_seasons()
    assert [staff.get(path)["status"] for path in (paid, free)] == ["cancelled", "running"]
    assert [player.get("/me")[name] for name in ("bankroll", "in_play")] == ["50.00", "0.00"]


def test_maintenance_stops_the_clocks_and_moves_the_times(player, other, staff):
    knockout = open_tournament(staff, player, other, players=2, turn_seconds=20)
    race = open_tournament(staff, player, other, format="race", starts_at=soon(minutes=1), ends_at=soon(hours=2))
    filled, before, table = open_tournament(staff, player, players=2), staff.get(race), table_of(knockout, player)
    staff.patch("/service", maintenance=True)
    Service.objects.update(maintenance_began=F("maintenance_began") - 3_600_000)
    Tournament.objects.update(created_at=F("created_at") - timedelta(hours=2))

    let_pass(table, 3600)
    apply_overdue_deadlines(table_id(table))
    assert [player.get(table)[name] for name in ("round", "deadline")] == [0, None]
    assert other.post(f"{filled}/enter")["status"] == "open"
    assert staff.refused("table_closed", f"{race}/start")["reason"] == "maintenance"
    run_job()

    staff.patch("/service", maintenance=False)
    run_job()
    assert staff.get(filled)["status"] == "running"
    assert [seat["bet"] for seat in player.get(table)["seats"]] == ["0.00", "0.00"]
    assert player.get(table)["deadline"]
    for name in ("starts_at", "ends_at"):
        moved = datetime.fromisoformat(staff.get(race)[name]) - datetime.fromisoformat(before[name])
        assert timedelta(hours=1) <= moved < timedelta(hours=1, minutes=1)


def test_a_race_that_was_opened_and_due_within_a_maintenance_is_still_played(player, other, staff):
    staff.patch("/service", maintenance=True)
    path = open_tournament(staff, player, other, format="race", starts_at=soon(seconds=0), ends_at=soon())
    Service.objects.update(maintenance_began=F("maintenance_began") - 3 * 3_600_000)
    row_of(path).update(**{name: F(name) - timedelta(hours=2) for name in ("created_at", "starts_at", "ends_at")})
    staff.patch("/service", maintenance=False)
    run_job()
    assert player.get(path)["you"]["status"] == "playing"


@pytest.fixture
def overdue_race(player, other, staff):
    path = open_tournament(staff, player, other, format="race", players=2, ends_at=soon())
    row_of(path).update(ends_at=to_datetime(end := read_clock() - 60_000))
    return path, end


def test_a_race_does_not_end_in_a_maintenance(overdue_race, staff):
    path, end = overdue_race
    staff.patch("/service", maintenance=True)
    Service.objects.update(maintenance_began=end - 10_000)
    Tournament.objects.update(created_at=to_datetime(end - 20_000))
    run_job()
    staff.patch("/service", maintenance=False)
    run_job()
    assert staff.get(path)["status"] == "running"


def test_an_outage_over_the_end_of_a_race_gives_the_lost_time_back(overdue_race, staff):
    path, end = overdue_race
    Heartbeat.objects.create(pk=1, counted_until=end - 600_000)
    run_job()
    assert staff.get(path)["status"] == "running"
    now = read_clock()
    Outage.objects.create(table_id="", began=end - 600_000, ended=now, noted_at=now)
    Heartbeat.objects.update(counted_until=now)
    run_job()
    assert (staff.get(path)["status"], row_of(path).get().ends_at) == ("running", to_datetime(now + 600_000))


def test_after_a_restore_the_open_hand_is_played_again(player, other, staff):
    path = open_tournament(staff, player, other, entry_fee=10, players=2, hands=1)
    stack_cards(table := table_of(path, player), "KS KH 9C QS 7H 9D")
    for each in sorted((player, other), key=lambda each: each.get(table)["you"]["seat"]):
        each.post(f"{table}/bet", amount=10)
    assert reseed_tables().voided == 1
    play_hand(table, {player: 10, other: 10}, winners=[other])
    run_job()
    assert other.get(path)["you"]["prize"] == "20.00"
