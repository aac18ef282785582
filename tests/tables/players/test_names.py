from accounts.models import Player
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table


def test_a_name_reaches_every_seat_and_queue_with_an_event_and_history_keeps_the_old_one(player, other, staff):
    seated, full = real_table(staff, "AS 9C KH 9D"), real_table(staff, seats=1)
    assert player.patch("/me", display_name="Zoë")["display_name"] == "Zoë"
    sit_and_bet(seated, player)
    for each in (other, player):
        each.post(f"{full}/join")
    player.get("/tables/@me")
    player.patch("/me", display_name="名前")
    for table, seat in ((seated, 1), (full, None), ("/tables/@me", 1)):
        last = player.get(f"{table}/events")["results"][-1]
        assert [last[name] for name in ("type", "seat", "player", "display_name")] == ["renamed", seat, "first", "名前"]
    view = other.get(full)
    assert (view["queue"], view["queue_display_names"], view["seats"][0]["display_name"]) == (
        ["first"],
        ["名前"],
        "second",
    )
    assert other.get(f"{seated}/rounds/1")["hands"][0]["display_name"] == "Zoë"
    assert other.all_of("/leaderboard")[0]["display_name"] == player.get("/sessions/current")["display_name"] == "名前"
    assert (
        player.patch("/me", display_name="")["display_name"] == other.get(seated)["seats"][0]["display_name"] == "first"
    )


def test_a_change_that_missed_a_table_comes_with_the_next_move(player):
    table = player.open_table()
    player.post(f"{table}/join")
    Player.objects.update(display_name="Zoë")
    assert player.post(f"{table}/top-up", amount=1)["seats"][0]["display_name"] == "Zoë"


def test_nobody_passes_for_the_dealer(player, visitor):
    assert "display_name" in player.refused("invalid", "/me", {"display_name": "The Dealer"}, "PATCH")["errors"]
    dealer, table = visitor.register("Dealer"), player.open_table(variant="pontoon")
    assert dealer.post(f"{table}/join", dealer=True)["dealer"]["display_name"] == "Dealer (player)"


def test_changes_are_limited(player, settings, monkeypatch):
    monkeypatch.setattr("blackjack_api.core.rate_limits.current_minute", lambda: 1)
    settings.RATE_LIMITS = {"changes of name": 1}
    player.patch("/me", display_name="One")
    player.refused("rate_limited", "/me", {"display_name": "Two"}, "PATCH")
