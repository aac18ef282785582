"""Opening tournaments, who may do what with them, and series."""

from datetime import UTC, datetime, timedelta

import pytest

from accounts.models import Player
from tables.lobby.services.opening import open_table
from tables.models import Tournament
from tables.tournaments.services import entries, opening
from tables.tournaments.services.series import next_times, open_weekly_race
from tests.support.callers import Caller
from tests.support.operators import employ
from tests.support.tournaments import open_tournament, row_of, run_job, soon, table_of

RACE = {"format": "race", "ends_at": soon(days=2)}


def test_the_defaults(staff):
    made = staff.post("/tournaments", name="Cup")
    expected = {"format": "knockout", "status": "open", "entry_fee": "0.00", "prizes": [100], "chips": "1000.00"}
    expected |= {"min_bet": "10.00", "max_bet": "500.00", "hands": 20, "seats": 7, "advance": 2, "turn_seconds": 20}
    assert made | expected | {"you": None, "may": ["enter", "start", "cancel"]} == made


@pytest.mark.parametrize(
    ("terms", "field", "reason"),
    [
        ({"prizes": [50, 40]}, "prizes", "prizes_not_whole"),
        ({"prizes": [50.5, 49.5]}, "prizes", "not_an_integer"),
        ({"prizes": []}, "prizes", "invalid_value"),
        ({"seats": 5, "advance": 3}, "advance", "advance_too_many"),
        ({"chips": 5}, "chips", "chips_below_min"),
        ({"chips": 2_000_000}, "chips", "amount_too_large"),
        ({"min_bet": 600}, "min_bet", "rules_conflict"),
        ({"players": 10_001}, "players", "not_an_integer"),
        ({"format": "race"}, "ends_at", "race_needs_end"),
        ({"ends_at": soon(days=1)}, "ends_at", "knockout_has_no_end"),
        (RACE | {"starts_at": soon(days=3)}, "ends_at", "ends_before_start"),
        ({"starts_at": soon(days=-1)}, "starts_at", "time_has_passed"),
        ({"starts_at": soon(days=400)}, "starts_at", "time_too_far"),
        ({"repeat": "daily"}, "starts_at", "repeat_needs_start"),
        ({"repeat": "daily", "starts_at": soon(days=1), "players": 4}, "players", "repeat_refuses_players"),
        ({"like": "pontoon"}, "like", "tournament_needs_house"),
        ({"like": "nowhere"}, "like", "like_not_open"),
    ],
)
def test_impossible_terms_are_refused_by_name(staff, terms, field, reason):
    open_table(name="Pontoon", variant="pontoon")
    problem = staff.refused("invalid", "/tournaments", {"name": "Cup"} | terms)
    assert (problem["params"]["field"], problem["reason"]) == (field, reason)


@pytest.mark.parametrize(
    "typed",
    ["50,30,20", " 50, 30, 20, ", "50% / 30% / 20%", "50;30;20", "[50, 30, 20]", ["50%", "30", 20.0], "50 30 20"],
)
def test_prizes_as_people_type_them(staff, typed):
    assert staff.post("/tournaments", name="Cup", prizes=typed)["prizes"] == [50, 30, 20]


def test_its_game_is_fixed_when_it_is_made_with_one_box_and_no_side_bets(staff):
    open_table(name="Floor", rules={"boxes": 3, "side_bets": ["buster"], "decks": 2})
    path = open_tournament(staff, like="floor")
    staff.patch("/tables/floor", rules={"decks": 8})
    assert [staff.get(path)["rules"][name] for name in ("decks", "boxes", "side_bets")] == [2, 1, {}]


@pytest.mark.parametrize("terms", [{"added": 1}, {"repeat": "daily", "starts_at": soon(days=1)}])
def test_a_player_can_neither_add_money_nor_repeat(player, terms):
    player.refused("forbidden", "/tournaments", {"name": "Cup", "private": True} | terms)


def test_adding_money_takes_the_right_to_credit_and_is_not_for_oneself(player, other):
    employ(player, group="Floor")
    player.refused("forbidden", "/tournaments", {"name": "Cup", "added": 1000})
    employ(player, permissions=["adjust_bankroll"])
    path = open_tournament(player, other, added=1000)
    assert player.refused("forbidden", f"{path}/enter")["reason"] == "own_bankroll"
    assert player.get(path)["may"] == ["start", "cancel"]


def test_a_series_that_adds_money_ends_with_its_hosts_right(staff, visitor):
    open_tournament(staff, starts_at=soon(seconds=0), repeat="daily", added=500)
    Player.objects.update(is_staff=False)
    run_job()
    assert visitor.all_of("/tournaments?status=unfinished") == []


def test_a_player_cannot_hold_fees_for_more_than_thirty_days(player):
    race = {"name": "Cup", "private": True, "format": "race", "ends_at": soon(days=31)}
    assert player.refused("invalid", "/tournaments", race | {"entry_fee": 1})["params"]["days"] == 30
    assert player.post("/tournaments", **race)["status"] == "open"


def test_the_table_of_a_group_is_not_named(app):
    like = app.ok("PUT", "/app/tables/room", {"name": "Secret room", "group": "guild"})["id"]
    assert like not in str(app.acting_for("one").get(open_tournament(app, like=like)))


def test_an_app_cannot_reopen_a_table_of_its_tournament(app):
    one, two = app.acting_for("one"), app.acting_for("two")
    path = open_tournament(app, one, two, private=True, players=2)
    app.ok("DELETE", path)
    assert app.refused("forbidden", table_of(path, one), {"status": "open"}, "PATCH")["reason"] == "run_by_tournament"


def test_a_minted_token_needs_the_right_to_open_tables(app):
    phone = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    assert phone.refused("forbidden", "/tournaments", {"name": "Cup", "private": True})["reason"] == "user_may_not"


def test_what_one_player_can_open_is_limited(player, monkeypatch):
    monkeypatch.setattr(opening, "PLAYER_LIMITS", (1, 2))
    body = {"name": "Cup", "private": True}
    for reason in ("tournament_limit", "tournament_limit"):
        path = open_tournament(player, private=True)
        assert player.refused("limit_reached", "/tournaments", body)["reason"] == reason
        player.ok("DELETE", path)
    assert player.refused("limit_reached", "/tournaments", body)["reason"] == "tournaments_per_day"


def test_more_entrants_than_the_limit_are_refused(player, other, staff, monkeypatch):
    monkeypatch.setattr(entries, "MAX_ENTRANTS", 1)
    other.refused("limit_reached", f"{open_tournament(staff, player)}/enter")


def test_a_private_one_and_its_tables_are_for_its_host_its_entrants_and_the_invited(player, other, visitor):
    racer, stranger = visitor.register(), visitor.register()
    path = open_tournament(player, other, racer, private=True, players=2, **RACE)
    invite, table = player.get(path)["invite"], table_of(path, racer)
    assert [len(each.all_of("/tournaments")) for each in (player, other, stranger, visitor)] == [1, 1, 0, 0]
    for target in (path, f"{path}/standings", table):
        for caller in (stranger, visitor):
            caller.refused("not_found", target, method="GET")
            assert "invite" not in caller.get(f"{target}?invite={invite}")
        assert player.get(target)
        assert "invite" not in other.get(target)
    other.refused("forbidden", f"{path}/start")
    other.refused("forbidden", path, method="DELETE")
    player.refused("forbidden", table, {"status": "closed"}, "PATCH")


def test_the_list_filters(player, staff):
    entered, cancelled, _ = (open_tournament(staff, *players) for players in ([player], [], []))
    staff.ok("DELETE", cancelled)
    lists = {query: player.all_of(f"/tournaments?{query}&limit=1") for query in ("mine=true", "status=unfinished")}
    assert [f"/tournaments/{each['id']}" for each in lists["mine=true"]] == [entered]
    assert [each["status"] for each in lists["status=unfinished"]] == ["open", "open"]


def test_after_the_start_only_staff_who_do_not_play_can_interfere(player, other, staff):
    hosted = open_tournament(player, player, other, private=True, players=2)
    assert player.refused("forbidden", hosted, method="DELETE")["reason"] == "started_needs_staff"
    player.refused("table_closed", f"{hosted}/withdraw")
    staff.refused("table_closed", f"{hosted}/enter")
    staff.ok("DELETE", hosted)

    played = open_tournament(staff, player, staff, players=2, **RACE)
    assert staff.refused("forbidden", played, method="DELETE")["reason"] == "own_tournament"
    staff.refused("forbidden", f"{table_of(played, player)}/kick", {"player": player.name})


def test_a_series_opens_the_next_even_without_entrants_and_ends_by_a_delete(staff):
    first = open_tournament(staff, starts_at=soon(seconds=0), repeat="daily", entry_fee=1)
    run_job()
    second, old = staff.all_of("/tournaments")
    assert (old["status"], second["status"], second["entry_fee"]) == ("cancelled", "open", "1.00")
    assert datetime.fromisoformat(second["starts_at"]) - datetime.fromisoformat(old["starts_at"]) == timedelta(days=1)
    staff.ok("DELETE", first)
    run_job()
    assert staff.all_of("/tournaments?status=unfinished") == []
    assert not Tournament.objects.exclude(next_opens_at=None).exists()


@pytest.mark.parametrize(("now", "start"), [((3, 26, 19), (4, 2, 18)), ((4, 20, 0), (4, 23, 18))])
def test_a_series_keeps_its_local_time_and_skips_what_it_missed(now, start):
    first = datetime(2027, 3, 26, 19, tzinfo=UTC)  # a Friday at 20:00 in Paris, before summer time
    latest = Tournament(repeat="weekly", tz="Europe/Paris", series_starts_at=first, next_opens_at=first)
    assert next_times(latest, datetime(2027, *now, tzinfo=UTC)) == (datetime(2027, *start, tzinfo=UTC), None)


def test_the_weekly_race_can_be_played_at_once(player):
    path = f"/tournaments/{open_weekly_race().pk}"
    run_job()
    assert [each["status"] for each in player.all_of("/tournaments")] == ["open", "running"]
    assert player.post(f"{path}/enter")["you"]["status"] == "playing"
    assert row_of(path).get().starts_at.weekday() == 0
