from collections import OrderedDict
from datetime import UTC, datetime, timedelta

import pytest

from accounts.models import Player
from blackjack_api.core import rate_limits
from tables.stats.services import leaderboards
from tables.stats.services.grader import grade_rounds
from tests.support.stored import real_table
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


def test_worth_counts_chips_in_play_and_needs_no_hands(player, other, staff, visitor):
    third = visitor.register("third")
    play(other, WIN)
    player.post(f"{real_table(staff)}/join", buy_in=300)
    third.post(f"{third.open_table()}/join", buy_in=500)  # practice chips are worth nothing
    rows = [
        (each["rank"], each["username"], each["worth"], each["hands"])
        for each in visitor.all_of("/leaderboard?by=worth")
    ]
    assert rows == [(1, "second", "1010.00", 1), (2, "third", "1000.00", 0), (2, "first", "1000.00", 0)]
    assert board(player, "by=worth&around=me") == board(player, "by=worth&limit=1") == [row[:2] for row in rows]
    assert board(player, "by=worth&min_hands=1") == [(1, "second")]
    assert "worth" not in visitor.all_of("/leaderboard")[0]


def test_worth_and_periods_keep_to_the_app_and_the_group(app, rival, player):
    for owner, user, group in ((app, "one", "room"), (app, "two", "hall"), (rival, "three", "room")):
        owner.ok("PUT", f"/app/players/{user}", {"groups": [group]})
        play(owner.acting_for(user), WIN)
    moment = datetime.now(UTC).replace(tzinfo=None)
    for query in ("by=worth", f"since={moment - timedelta(seconds=30)}&until={moment}"):
        assert [each["external_id"] for each in app.all_of(f"/leaderboard?{query}")] == ["two", "one"]
        assert [each["external_id"] for each in app.all_of(f"/leaderboard?{query}&group=room")] == ["one"]


def test_any_period_has_the_figures_of_the_players_own_stats(player, staff, set_clock):
    moments = ["01T21:59:59.999", "01T22:00:00", "01T22:07:00", "02T00:00:00", "02T12:00:00", "03T00:20:00.001"]
    for number, moment in enumerate(moments):
        set_clock(f"2031-06-{moment}Z")
        for each in (player, staff):
            play(each, (WIN, LOSS, "2S 6C 3H TD KD")[number % 3], amount=2**number)
    grade_rounds()
    hands_by_period = {
        "since=2031-06-02": 3,
        "until=2031-06-01": 3,
        "since=2031-06-02&until=2031-06-02&tz=Europe/Paris": 4,
        "since=2031-06-01T21:59:59.999Z&until=2031-06-03T00:20:00.000Z": 5,
        "since=2031-06-01T22:00:00.001Z&until=2031-06-03T00:20:00.001Z": 4,
        "since=2031-06-02T00:06&until=2031-06-02T00:08&tz=Europe/Paris": 1,
        "since=0001-01-02&until=9999-12-31": 6,
    }
    for period, hands in hands_by_period.items():
        own = player.get(f"/me/stats?{period}")
        for by in ("net", "hands", "win_rate", "accuracy"):
            (row,) = player.all_of(f"/leaderboard?{period}&by={by}&min_hands={hands}&around=me")
            assert (row["hands"], row["net"], row["accuracy"]) == (hands, own["net"], own["accuracy"]), period
            assert row["win_rate"] == round(own["won"] / hands, 6)
        assert board(player, f"{period}&min_hands={hands + 1}") == []
    assert player.all_of("/leaderboard?period=day&on=2031-06-02&tz=Europe/Paris")[0]["hands"] == 4
    assert board(player, "since=9999-01-01") == board(player, "until=1960-01-01") == []


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("by=worth&period=day", "worth_is_current"),
        ("by=worth&since=2031-06-01", "worth_is_current"),
        ("by=worth&table=classic", "worth_is_current"),
        ("period=day&since=2031-06-01", "period_given_twice"),
        ("since=2031-06-02&until=2031-06-01", "period_reversed"),
        ("period=day&tz=Mars", "invalid_value"),
    ],
)
def test_bad_periods(visitor, query, reason):
    assert visitor.refused("invalid", f"/leaderboard?{query}", method="GET")["reason"] == reason


def test_long_periods_of_much_play_are_cached_and_rate_limited(player, settings, monkeypatch):
    play(player, WIN)
    settings.RATE_LIMITS = {"long periods' leaderboards": 1}
    monkeypatch.setattr(rate_limits, "current_minute", lambda: 1)
    monkeypatch.setattr(leaderboards, "_kept", OrderedDict())
    assert board(player, "since=2020-01-01") == board(player, "since=2020-01-02") == [(1, "first")]
    monkeypatch.setattr(leaderboards, "MANY_ROWS", 0)
    assert board(player, "since=2020-01-01") == board(player, "since=2020-01-01") == board(player, "period=month")
    player.refused("rate_limited", "/leaderboard?since=2020-01-02", method="GET")
