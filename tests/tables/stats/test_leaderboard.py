from collections import OrderedDict

import pytest

from accounts.models import Player
from tables.stats.services import leaderboards
from tables.stats.services.grader import grade_rounds
from tests.tables.stats.conftest import LOSS, WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")


def board(caller, query=""):
    return [(each["rank"], each["username"]) for each in caller.all_of(f"/leaderboard?{query}")]


def test_ties_share_a_rank_across_pages_and_around_me_has_five_on_each_side(visitor):
    players = [visitor.register(f"p{number}") for number in range(14)]
    for number, player in enumerate(players):
        play(player, WIN, amount=20 - number + (number == 2))
    whole = board(visitor, "limit=2")
    assert whole[:4] == [(1, "p0"), (2, "p2"), (2, "p1"), (4, "p3")]
    assert [board(players[place], "around=me") for place in (0, 7, 13)] == [whole[:6], whole[2:13], whole[8:]]
    assert board(visitor.register(), "around=me") == []
    visitor.refused("not_authenticated", "/leaderboard?around=me", method="GET")


def test_periods_are_in_utc_and_a_week_begins_on_monday(player, other, set_clock):
    set_clock("2031-06-01T23:59:59.999Z")  # a Sunday
    play(player, WIN)
    set_clock("2031-06-02T00:00:00Z")
    play(other, LOSS)
    expected = {
        "period=day&on=2031-06-01": [(1, "first")],
        "period=week&on=2031-05-26": [(1, "first")],
        "period=week&on=8 June 2031": [(1, "second")],
        "period=month&on=2031-06-30": [(1, "first"), (2, "second")],
        "period=month&on=9999-12-31": [],
        "period=day": [],
    }
    assert {query: board(player, query) for query in expected} == expected
    player.refused("invalid", "/leaderboard?on=2031-06-01", method="GET")


@pytest.mark.parametrize("period", ["", "&period=month"])
def test_the_measures(player, other, period):
    play(player, "2S 6C 3H TD KD")  # a lucky mistake
    for cards in (WIN, LOSS):
        play(other, cards)
    grade_rounds()
    firsts = [board(player, f"by={by}&min_hands=1{period}")[0][1] for by in ("net", "hands", "win_rate", "accuracy")]
    assert firsts == ["first", "second", "first", "second"]
    assert board(player, f"by=win_rate{period}") == board(player, f"by=accuracy{period}") == []
    (row,) = player.all_of(f"/leaderboard?min_hands=2{period}")
    assert (row["win_rate"], row["accuracy"]) == (0.5, 1)


def test_one_table_and_one_group(app, player, other):
    friends = player.post("/tables", name="Friends", private=True)["id"]
    player.post(f"/tables/{friends}/join")
    play(player, LOSS, table=f"/tables/{friends}")
    play(other, WIN)
    assert board(player, f"table={friends}") == [(1, "first")]
    other.refused("not_found", f"/leaderboard?table={friends}", method="GET")
    other.refused("invalid", "/leaderboard?group=room", method="GET")
    for user, groups in (("one", ["room", "hall"]), ("two", ["hall"])):
        app.ok("PUT", f"/app/players/{user}", {"groups": groups})
        play(app.acting_for(user), WIN)
    assert [(each["external_id"], each["hands"]) for each in app.all_of("/leaderboard?group=room")] == [("one", 1)]


def test_a_large_boards_ranks_may_be_a_minute_old_but_not_its_figures(player, other, monkeypatch):
    monkeypatch.setattr(leaderboards, "LARGE", 1)
    monkeypatch.setattr(leaderboards, "_kept", OrderedDict())
    play(player, WIN, amount=2)
    play(other, WIN, amount=1)
    board(player)
    play(other, WIN, amount=5)
    assert [(each["rank"], each["net"]) for each in player.all_of("/leaderboard")] == [(1, "2.00"), (2, "6.00")]
    assert board(player, "min_hands=2") == []  # from the same kept ranks
    monkeypatch.setattr(leaderboards, "KEPT_SECONDS", 0)
    assert board(player)[0] == (1, "second")


def test_a_player_who_is_disabled_leaves_a_large_board_at_once(player, other, monkeypatch):
    monkeypatch.setattr(leaderboards, "LARGE", 1)
    monkeypatch.setattr(leaderboards, "_kept", OrderedDict())
    for each in (player, other):
        play(each, WIN)
    assert len(board(player)) == 2
    Player.objects.filter(username="second").update(is_active=False)
    assert board(player) == [(1, "first")]


def test_staff_are_on_no_board(staff, player):
    for each in (staff, player):
        play(each, WIN)
    for query in ("", "period=day", "by=hands"):
        assert board(player, query) == [(1, "first")]
