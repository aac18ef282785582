import pytest

from blackjack_api.values.events import Offer
from tables.engine import commands
from tables.engine.commands import offer_to
from tests.support.felt import Felt, refused

QUIET_ROUND = "KD 7C QD TC "


def two_seated(script=QUIET_ROUND, **rules):
    felt = Felt(script, **rules)
    felt.join(1)
    felt.join(2)
    return felt


def test_with_no_bet_no_clock_runs():
    felt = two_seated()
    felt.wait(200)
    assert (felt.view()["deadline"], felt.view()["round"]) == (None, 0)


def test_the_first_bet_starts_the_clock_and_who_has_not_bet_sits_out():
    felt = two_seated()
    felt.bet(1)
    assert (felt.seat(1)["stake"], felt.seat(1)["bet"], felt.seat(1)["last_action"]) == ("900.00", "100.00", "bet")
    assert felt.view()["deadline"] == "2027-01-15T08:00:10.000Z"
    felt.wait(9.999)
    assert felt.view()["phase"] == "betting"
    felt.wait(0.001)
    assert (felt.hands(1), felt.hands(2)) == (["KD QD playing"], [])
    with refused("betting_closed"):
        felt.bet(2)


def test_a_later_bet_does_not_move_the_clock():
    felt = two_seated()
    felt.join(3)
    felt.bet(1)
    felt.wait(4)
    felt.bet(2)
    assert felt.view()["deadline"] == "2027-01-15T08:00:10.000Z"


def test_a_second_bet_is_refused():
    felt = two_seated()
    felt.bet(1)
    assert (felt.actions(1), felt.actions(2)) == ([], ["bet"])
    with refused("already_bet", "100.00"):
        felt.bet(1, "5")


@pytest.mark.parametrize(("amount", "taken"), [("4.99", False), ("5", True), ("25", True), ("25.01", False)])
def test_the_limits_are_inclusive(amount, taken):
    felt = two_seated(min_bet=5, max_bet=25)
    assert felt.view(1)["you"]["max_bet"] == "25.00"
    if taken:
        felt.bet(1, amount)
        assert felt.seat()["bet"] == f"{amount}.00"
    else:
        with refused("invalid", "smallest bet at this table is 5.00|largest bet at this table is 25.00"):
            felt.bet(1, amount)


def test_the_stake_limits_the_bet():
    felt = Felt("KD 9C 7D TC")
    felt.join(1, "30")
    assert felt.view(1)["you"]["max_bet"] == "30.00"
    with refused("insufficient_funds", "0.01 short"):
        felt.bet(1, "30.01")
    felt.bet(1, "30")
    felt.move(1, "stand")
    assert (felt.actions(), felt.view(1)["you"]["max_bet"]) == ([], "0.00")


def test_a_pause_takes_bets_and_keeps_the_last_round_on_show():
    felt = Felt(QUIET_ROUND * 2, pause_seconds=5).deal().moves("stand")
    felt.wait(1)
    felt.bet(1)
    assert (felt.hands(), felt.view()["deadline"]) == (["KD QD win 100.00"], "2027-01-15T08:00:05.000Z")
    felt.wait(4)
    assert (felt.hands(), felt.view()["round"]) == (["KD QD playing"], 2)


def test_a_pause_outlasts_a_shorter_betting_clock():
    felt = Felt(QUIET_ROUND * 2, pause_seconds=30).deal().moves("stand")
    felt.join(2)
    felt.bet(1)
    assert felt.view()["deadline"] == "2027-01-15T08:00:30.000Z"


def test_a_bet_for_a_round_that_is_past_is_stale():
    felt = Felt(QUIET_ROUND * 2).deal().moves("stand")
    with refused("stale_turn", "round 0"):
        felt.bet(1, seen_round=0)
    felt.bet(1, seen_round=1)
    assert felt.view()["round"] == 2


def test_again_repeats_the_opening_bet_and_not_the_doubled_one():
    felt = two_seated("5D 7C 6D TC KC")
    with refused("illegal_move", "no earlier bet"):
        felt.run(commands.again, 1)
    felt.bet(1, "7")
    felt.wait(10)
    felt.move(1, "double")
    with refused("stale_turn"):
        felt.run(commands.again, 1, seen_round=0)
    felt.run(commands.again, 1)
    assert felt.seat()["bet"] == "7.00"
    with refused("already_bet"):
        felt.run(commands.again, 1)


def test_the_clock_waits_for_a_seat_that_must_top_up_first():
    felt = Felt("KD 9S 7D 9H").deal(stake="100").moves("stand")
    felt.join(2)
    felt.bet(2)
    assert (felt.view()["phase"], felt.view()["deadline"]) == ("betting", "2027-01-15T08:00:10.000Z")


def test_who_has_no_seat_is_told_so_even_while_betting_is_closed():
    with refused("not_seated"):
        Felt(QUIET_ROUND).deal().bet(2)


def test_a_spectator_is_offered_nothing():
    you = two_seated().view(3)["you"]
    assert (you["seat"], you["actions"], you["max_bet"]) == (None, [], "0.00")


@pytest.mark.parametrize(("room", "most"), [(600_00, "500.00"), (42_50, "42.50"), (1_00, "1.00"), (99, "0.00")])
def test_a_players_own_limit_caps_the_largest_bet_but_a_bet_is_still_offered(room, most):
    felt = Felt()
    felt.join(1)
    assert offer_to(felt.variant, felt.state, 1, room) == Offer(1, ["bet"], most)
