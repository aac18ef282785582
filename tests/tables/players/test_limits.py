from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import App, Limits, Policy
from tables.play.services.changes import apply_overdue_deadlines
from tests.support.stored import let_pass, real_table, stack_cards
from tests.tables.stats.conftest import LOSS, WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")

ME = "/tables/@me"


def limit(player, **limits):
    return player.ok("PUT", "/me/limits", limits)


def error(player, amount, table=ME):
    return player.refused("limit_reached", f"{table}/bet", {"amount": amount})["detail"]


def in_an_hour():
    return (timezone.now() + timedelta(hours=1)).isoformat()


def test_a_tighter_limit_holds_at_once_and_a_looser_one_after_a_day(player):
    limit(player, max_bet=10, loss_per_day=100)
    waiting = limit(player, max_bet=20, loss_per_day=None, loss_per_week=500)
    assert [waiting[name] for name in Limits.AMOUNTS] == ["100.00", "500.00", "10.00"]
    assert [(each["name"], each["value"]) for each in waiting["pending"]] == [
        ("loss_per_day", None),
        ("max_bet", "20.00"),
    ]
    assert limit(player, max_bet=20) == limit(player) == waiting
    assert waiting["pending"][1]["from"] in error(player, "10.01")
    assert len(limit(player, loss_per_day=100)["pending"]) == 1
    Limits.objects.update(pending={"max_bet": [20_00, 1]})
    assert (player.get("/me/limits")["max_bet"], play(player, WIN, amount=20)["round"]) == ("20.00", 1)


def test_losses_live_bets_and_this_bet_count_together_and_a_hand_is_never_hindered(staff, player):
    limit(player, loss_per_day=50)
    play(player, LOSS, amount=20)
    table = real_table(staff, "5S TC 6H TD 2S")
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=20)
    assert "50.00 in 24 hours, which leaves 10.00" in error(player, "10.01")
    assert play(player, LOSS, amount="max")["you"]["last_result"]["net"] == "-10.00"
    player.post(f"{table}/double")
    player.refused("limit_reached", f"{table}/again")
    error(player, "max")
    play(player, LOSS, amount=500, table=player.open_table(players=["North"]))


@pytest.mark.parametrize(("name", "hours"), [("loss_per_day", 24), ("loss_per_week", 168)])
def test_the_window_moves(player, set_clock, name, hours):
    set_clock(start := timezone.now().replace(year=2031, month=1, day=1, hour=10, minute=5, second=0, microsecond=0))
    play(player, LOSS, amount=20)
    limit(player, **{name: 20})
    set_clock(start + timedelta(hours=hours, milliseconds=-1))
    assert f"by {start + timedelta(hours=hours, minutes=10):%Y-%m-%dT%H:%M}" in error(player, 1)
    set_clock(start + timedelta(hours=hours))
    play(player, WIN, amount=20)


def test_a_break_refuses_joins_and_bets_and_cannot_be_shortened(staff, player):
    table, dealt = real_table(staff), real_table(staff, variant="pontoon")
    player.post(f"{dealt}/join", dealer=True)
    stack_cards(f"/tables/{player.get(ME)['id']}", WIN)
    player.post(f"{ME}/bet", amount=1)
    until = limit(player, break_until=in_an_hour())["break_until"]
    player.post(f"{ME}/stand")
    assert until in error(player, 1)
    player.refused("limit_reached", f"{table}/join", {"overflow": True})
    assert player.get(dealt)["dealer"]["player"] is None
    player.post(f"{player.open_table()}/join")
    for shorter in (None, timezone.now().isoformat(), "9999-01-01"):
        player.refused("invalid", "/me/limits", {"break_until": shorter}, "PUT")
    assert limit(player, break_until=until)["break_until"] == until


def test_a_dealers_whole_stake_is_a_live_bet(staff, player):
    table = real_table(staff, variant="pontoon", seats=1)
    limit(player, loss_per_week=100, max_bet=5)
    player.refused("limit_reached", f"{table}/join", {"dealer": True, "buy_in": 101})
    player.post(f"{table}/join", dealer=True, buy_in=98)
    player.refused("limit_reached", f"{table}/top-up", {"amount": 3})
    assert "leaves 2.00" in error(player, 3)


def test_who_has_won_the_cap_from_players_is_paid_and_then_plays_no_more_pontoon(staff, player, other):
    Policy(most_won_from_players=5_00).save()
    table, second = (real_table(staff, variant="pontoon", seats=1) for _ in range(2))
    player.post(f"{table}/join", dealer=True, buy_in=500)
    other.post(f"{table}/join")
    stack_cards(table, "KS 9C 5H 9D KC")
    other.post(f"{table}/bet", amount=10)
    for each in (other, player, other, player):
        if "hit" in each.get(table)["you"]["actions"]:
            each.post(f"{table}/hit")
    other.refused("dealer_cannot_cover", f"{table}/bet", {"amount": 10})
    assert player.get("/me")["bankroll"] == "1010.00"
    assert player.refused("limit_reached", f"{second}/join")["params"]["until"].endswith("T00:00:00.000Z")
    other.post(f"{second}/join")
    play(player, WIN)


def pontoon_table(staff, dealer, *players, **rules):
    table = real_table(staff, variant="pontoon", seats=2, **rules)
    dealer.post(f"{table}/join", dealer=True, buy_in=900)
    for each in players:
        each.post(f"{table}/join", buy_in=900)
    return table


def bust(table, player, dealer, amount):
    stack_cards(table, "KS 9C 5H 9D KC")
    player.post(f"{table}/bet", amount=amount)
    finish_bust(table, player, dealer)


def finish_bust(table, player, dealer):
    for each in (player, dealer, player):
        each.post(f"{table}/hit")


def test_a_new_loss_limit_unseats_a_dealer_whose_stake_is_over_it(staff, player, other):
    table = pontoon_table(staff, player, other)
    limit(player, loss_per_day=900)
    bust(table, other, player, 10)
    limit(player, loss_per_day=10)
    assert (player.get(table)["dealer"]["player"], player.get("/me")["bankroll"]) == (None, "1010.00")


def test_a_limit_that_is_set_in_a_round_holds_before_the_next_deal(staff, player, other):
    table = pontoon_table(staff, player, other)
    stack_cards(table, "KS 9C 5H 9D KC")
    other.post(f"{table}/bet", amount=10)
    limit(player, loss_per_day=10)
    finish_bust(table, other, player)
    other.refused("dealer_cannot_cover", f"{table}/bet", {"amount": 10})


def test_the_end_of_the_betting_window_deals_for_no_dealer_who_is_over_a_limit(visitor, staff, player, other):
    table = pontoon_table(staff, player, other, visitor.register(), bet_seconds=5)
    limit(player, loss_per_day=900)
    other.post(f"{table}/bet", amount=10)
    Limits.objects.update(loss_per_day=10_00)  # as when yesterday's winnings leave the 24 hours
    let_pass(table, 6)
    apply_overdue_deadlines("test")
    view = other.get(table)
    assert (view["round"], view["dealer"]["player"], view["seats"][0]["stake"]) == (0, None, "900.00")


def test_a_break_refuses_a_top_up_unless_a_hand_is_in_play(staff, player):
    table = real_table(staff, "5S TC 6H TD 2S")
    player.post(f"{table}/join", buy_in=10)
    player.post(f"{table}/bet", amount=10)
    limit(player, break_until=in_an_hour())
    player.post(f"{table}/top-up", amount=10)
    player.post(f"{table}/double")
    assert "break" in player.refused("limit_reached", f"{table}/top-up", {"amount": 10})["detail"]


def test_by_default_throwaway_accounts_hand_over_one_starting_bankroll_a_day(visitor, staff, player):
    table = pontoon_table(staff, player)
    for _ in range(10):
        throwaway = visitor.register()
        throwaway.post(f"{table}/join", buy_in=100)
        bust(table, throwaway, player, 100)
        throwaway.post(f"{table}/leave")
    assert (player.get(table)["dealer"]["player"], player.get("/me")["bankroll"]) == (None, "2000.00")
    assert "1000.00" in player.refused("limit_reached", f"{table}/join", {"dealer": True})["detail"]


@pytest.mark.parametrize(
    ("policy", "of_app", "cap"),
    [
        ({"starting_bankroll": 50_00}, None, 50_00),
        ({"starting_bankroll": 0}, None, 1000_00),
        ({}, 20_00, 20_00),
        ({"starting_bankroll": 50_00}, 0, 1000_00),
        ({"most_won_from_players": 0}, 20_00, 0),
    ],
)
def test_the_cap_is_the_starting_bankroll_of_the_players_app_unless_it_is_set(policy, of_app, cap):
    Policy(**policy).save()
    assert Policy.in_app(App(starting_bankroll=of_app)).daily_cap == cap


def test_an_apps_players_have_their_apps_cap(app):
    dealer, loser = app.acting_for("dealer"), app.acting_for("loser")
    table = pontoon_table(app, dealer, loser)
    App.objects.update(starting_bankroll=10_00)
    bust(table, loser, dealer, 10)
    loser.refused("dealer_cannot_cover", f"{table}/bet", {"amount": 10})
