"""Knockouts and races from the first entry to the prizes."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Player
from blackjack_api.values.money import cents_of
from tables.lobby.services.clearing import clear_idle_tables
from tables.lobby.services.opening import open_table
from tables.models import Entrant, Table
from tables.play.services.changes import apply_overdue_deadlines, change_table
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table
from tests.support.tournaments import open_tournament, play_hand, play_out, row_of, run_job, soon, table_of


def standings(caller, path, *names):
    return [tuple(row[name] for name in names) for row in caller.all_of(f"{path}/standings")]


def test_friends_play_a_knockout_for_their_fees(player, other):
    path = open_tournament(player, player, private=True, entry_fee=100, players=2, hands=1, prizes=[75, 25])
    assert [player.get("/me")[name] for name in ("bankroll", "in_play", "seats")] == ["900.00", "100.00", []]
    started = other.post(f"{path}/enter", invite=player.get(path)["invite"])
    assert (started["status"], started["final"], started["pool"], "invite" in started) == (
        "running",
        True,
        "200.00",
        False,
    )

    table = table_of(path, player)
    first = player if player.get(table)["you"]["actions"] else other
    assert [view["tournament"]["id"] for view in first.get("/me/turns")["results"]] == [started["id"]]
    player.refused("forbidden", f"{table}/advice", method="GET")
    play_hand(table, {player: 50, other: 10}, winners=[player])
    run_job()

    assert player.get(path)["status"] == "finished"
    assert standings(other, path, "rank", "player", "chips", "prize") == [
        (1, player.name, "1050.00", "150.00"),
        (2, other.name, "990.00", "50.00"),
    ]
    for each, net, bankroll in ((player, "50.00", "1050.00"), (other, "-50.00", "950.00")):
        (result,) = each.all_of("/me/hands")
        assert [result[name] for name in ("kind", "bet", "net", "table_name")] == ["tournament", "100.00", net, "Cup"]
        assert result["tournament"] == started["id"]
        me, stats = each.get("/me"), each.get("/me/stats")
        assert (me["bankroll"], me["in_play"], stats["net"], stats["hands"]) == (bankroll, "0.00", net, 0)
    assert player.get(f"{table}/rounds/1/review")["net"] == "50.00"


def test_a_prize_stays_off_the_board_by_net(player, other, staff):
    sit_and_bet(real_table(staff, "AS 9C KH 9D"), other)
    before = player.all_of("/leaderboard?period=all")
    path = open_tournament(staff, player, other, added=500, players=2, hands=1)
    play_hand(table_of(path, player), {player: 10, other: 10}, winners=[player])
    run_job()
    assert player.get(path)["you"]["prize"] == "500.00"
    assert player.all_of("/leaderboard?period=all") == player.all_of("/leaderboard?period=day") == before != []


@pytest.mark.parametrize("seed", range(6))
def test_any_knockout_ends_with_true_ranks_and_its_whole_pool_paid(seed, visitor, staff):
    chance = random.Random(seed)
    like = open_table(name="Game", variant=chance.choice(["blackjack", "spanish21", "freebet", "exposure"])).state.id
    players, seats = [visitor.register() for _ in range(chance.randint(3, 13))], chance.randint(2, 5)
    terms = {"seats": seats, "advance": chance.randint(1, seats // 2), "hands": chance.randint(1, 3), "like": like}
    path = open_tournament(staff, *players, entry_fee="3.33", added=1, prizes=[55, 30, 15], **terms)
    staff.post(f"{path}/start")
    sizes = Counter(Entrant.objects.values_list("table", flat=True)).values()
    assert (len(sizes), max(sizes) - min(sizes) <= 1) == (-(-len(players) // seats), True)
    play_out(path, players, chance)

    rows = visitor.all_of(f"{path}/standings?limit=2")
    scores = [(row["stage"], cents_of(row["chips"]), row["hands"]) for row in rows]
    assert [row["rank"] for row in rows] == [1 + sum(other > score for other in scores) for score in scores]
    assert sum(cents_of(row["prize"]) for row in rows) == 333 * len(players) + 100
    assert sum(cents_of(each.get("/me")["bankroll"]) for each in players) == 1000_00 * len(players) + 100


def test_if_only_one_goes_on_they_have_won(visitor, staff):
    players = [visitor.register() for _ in range(4)]
    path = open_tournament(staff, *players, players=4, seats=2, hands=1)
    table = table_of(path, players[0])
    stayers = [each for each in players if table_of(path, each) == table]
    for leaver in set(players) - set(stayers):
        leaver.send("POST", f"{table_of(path, leaver)}/leave")
    # Of two who leave, the second has already gone on. So that one is disabled as well.
    Player.objects.filter(tournament_entries__status="through").update(is_active=False)
    play_hand(table, dict.fromkeys(stayers, 10), winners=stayers[:1])
    run_job()
    assert standings(staff, path, "rank", "chips") == [(1, "1010.00"), (2, "990.00"), (3, "0.00"), (3, "0.00")]


def test_a_knockout_in_which_everybody_idles_ends(visitor, staff):
    path = open_tournament(staff, *(visitor.register() for _ in range(5)), players=5, seats=3, hands=2, entry_fee=5)

    def run_out(game):
        game.state.deadline = game.now - 1

    while not row_of(path).get().settled:
        for table in Table.objects.filter(status="open"):
            change_table(table.pk, run_out)
            apply_overdue_deadlines(table.pk)
        run_job()
    assert (staff.get(path)["status"], staff.get(path)["stage"]) == ("finished", 2)


def end_race(path):
    row_of(path).update(ends_at=timezone.now() - timedelta(seconds=1))
    for table in Table.objects.filter(status="open", tournament__in=row_of(path)):
        change_table(table.pk, lambda game: setattr(game.state.tournament, "ends_at", game.now - 1))


def test_a_race_is_entered_until_its_end_and_unplayed_hands_cost_the_minimum(player, other, visitor, staff):
    path = open_tournament(staff, player, format="race", ends_at=soon(), hands=3, entry_fee=10)
    staff.post(f"{path}/start")
    assert other.post(f"{path}/enter")["you"]["status"] == "playing"
    for _ in range(3):
        play_hand(table_of(path, player), {player: 10})
    play_hand(table := table_of(path, other), {other: 15}, winners=[other])
    run_job()
    assert standings(visitor, path, "chips", "hands", "prize") == [("1015.00", 1, None), ("970.00", 3, None)]

    end_race(path)
    other.refused("table_closed", f"{table}/bet", {"amount": 10})
    visitor.register().refused("table_closed", f"{path}/enter")
    run_job()
    assert standings(visitor, path, "rank", "chips", "prize") == [(1, "995.00", "20.00"), (2, "970.00", "0.00")]


def test_a_race_has_a_fresh_shoe_for_each_hand_and_all_can_be_verified(player, other, staff):
    path = open_tournament(staff, player, other, format="race", ends_at=soon(), hands=2, players=2, max_bet=10)
    table = table_of(path, player)
    while actions := player.get(table)["you"]["actions"]:
        player.post(f"{table}/bet", amount=10) if "bet" in actions else player.post(f"{table}/stand")
    assert [bool(player.get(f"{table}/shoes/{number}")["server_seed"]) for number in (1, 2)] == [True, True]


def test_a_race_with_one_entrant_at_its_end_is_cancelled(player, staff):
    path = open_tournament(staff, player, format="race", starts_at=soon(seconds=0), ends_at=soon(), entry_fee=10)
    run_job()
    assert player.get(path)["status"] == "running"
    end_race(path)
    run_job()
    assert (player.get(path)["status"], player.get("/me")["bankroll"]) == ("cancelled", "1000.00")


def test_a_knockout_with_one_entrant_at_its_start_is_cancelled(player, staff):
    path = open_tournament(staff, player, starts_at=soon(seconds=0), entry_fee=10)
    run_job()
    assert (player.get(path)["status"], player.get("/me")["bankroll"]) == ("cancelled", "1000.00")


def test_one_that_nobody_starts_gives_its_fees_back_after_thirty_days(player, other):
    path = open_tournament(player, player, other, private=True, entry_fee=10)
    row_of(path).update(created_at=timezone.now() - timedelta(days=31))
    run_job()
    assert (player.get(path)["status"], other.get("/me")["bankroll"]) == ("cancelled", "1000.00")


def test_its_tables_are_not_cleared_away_like_practice_tables(player, other, staff):
    open_tournament(staff, player, other, players=2)
    Table.objects.update(changed_at=timezone.now() - timedelta(days=40))
    assert (clear_idle_tables(), player.all_of("/tables?mine=true&practice=true")) == (0, [])


def test_standings_page_through_ties_and_agree_with_your_rank(visitor, staff):
    players = [visitor.register() for _ in range(7)]
    path = open_tournament(staff, *players, format="race", ends_at=soon(), players=7)
    for each in players[:2]:
        play_hand(table_of(path, each), {each: 10}, winners=[each])
    play_hand(table_of(path, players[2]), {players[2]: 10})
    assert [row["rank"] for row in visitor.all_of(f"{path}/standings?limit=3")] == [1, 1, 3, 3, 3, 3, 7]
    assert [each.get(path)["you"]["rank"] for each in players] == [1, 1, 7, 3, 3, 3, 3]
    visitor.refused("invalid", f"{path}/standings?cursor=nonsense", method="GET")


def test_an_app_hears_of_each_turn_and_of_the_start_and_the_end(app):
    one, two = app.acting_for("one"), app.acting_for("two")
    path = open_tournament(app, one, two, players=2, hands=1, added=10)
    play_hand(table_of(path, one), {one: 10, two: 10}, winners=[two])
    run_job()
    events = [each for each in app.get("/app/events")["results"] if each["type"] != "bankroll.changed"]
    assert [each["type"] for each in events] == [
        "tournament.started",
        *["turn.started"] * 4,
        "round.settled",
        "tournament.finished",
    ]
    assert {each["data"]["tournament"] for each in events} == {app.get(path)["id"]}
    assert events[1]["data"]["actions"] == ["bet"]
    assert [(row["external_id"], row["prize"]) for row in events[-1]["data"]["results"]] == [
        ("two", "10.00"),
        ("one", "0.00"),
    ]
    assert standings(app, path, "external_id") == [("two",), ("one",)]


def test_an_app_with_its_own_currency_has_free_tournaments(app):
    unsuited = open_tournament(app, added=5)
    app.patch("/app", currency="own", whole_amounts=True)
    assert app.get(unsuited)["status"] == "cancelled"
    assert app.refused("invalid", "/tournaments", {"name": "Cup", "entry_fee": 1})["reason"] == "free_tournaments_only"
    users = [app.acting_for(name) for name in "abc"]
    play_out(path := open_tournament(app, *users, players=3, hands=3, min_bet=15), users, random.Random(1))
    assert app.get(path)["status"] == "finished"
