import random

import pytest

from tables.engine import commands, inheritance, management
from tables.engine.flow import wake_at
from tests.support.felt import BANKROLL, DEALER, Felt, original, refused, solo_felt
from tests.support.follower import Follower, comparable


def test_a_round_is_played_straight_from_the_bankroll():
    felt = solo_felt("8S 6C 8H TD 3D 9S 2C 7H KD")
    felt.bet(1, "10")
    assert (felt.state.phase, felt.bankrolls[1]) == ("playing", BANKROLL - 10_00)
    felt.moves("split double hit stand")
    moved = [(each.kind, each.amount) for each in felt.bankroll_transfers]
    assert moved == [("buy_in", 10_00), ("top_up", 10_00), ("top_up", 10_00), ("cash_out", -60_00)]
    assert (felt.seat()["stake"], felt.view(1)["you"]["bankroll"], wake_at(felt.state)) == ("0.00", "100030.00", None)


@pytest.mark.parametrize("move", ["double", "split"])
def test_what_the_bankroll_cannot_cover_is_neither_offered_nor_taken(move):
    felt = solo_felt("5S 6C 5H TD")
    felt.bankrolls[1] = 19_99
    felt.bet(1, "10")
    assert felt.actions() == ["hit", "stand"]
    with refused("insufficient_funds", "your bankroll is 9.99"):
        felt.move(1, move)


def test_each_round_has_a_fresh_shoe_and_a_turn_lasts_an_hour():
    felt = solo_felt(turn_seconds=5, idle_rounds=1)
    for _ in range(12):
        felt.bet(1, "1")
        dealt = felt.state.version
        felt.wait(3599)
        assert felt.state.version == dealt
        felt.wait(1)
        assert not felt.state.in_round
    assert felt.events("timeout")
    assert [event["shoe"] for event in felt.events("shuffled")] == list(felt.shoes.revealed) == list(range(1, 13))


def test_there_is_no_join_leave_top_up_or_kick():
    felt = solo_felt()
    with refused("already_seated"):
        felt.join(1)
    with refused("forbidden"):
        felt.join(2)
    for attempt in (lambda: felt.leave(1), lambda: felt.top_up(1, "5"), lambda: felt.run(management.kick, "p1", 9, "")):
        with refused("illegal_move"):
            attempt()
    with refused("invalid", "rules of classic"):
        felt.configure(rules={"blackjack_pays": "2:1"})


def test_removing_the_player_stands_their_hand_and_keeps_the_seat():
    felt = solo_felt("KS 9C QH 9D")
    felt.bet(1, "10")
    felt.run(management.remove_player, "p1")
    assert (felt.hands(), felt.bankrolls[1]) == (["KS QH win 10.00"], BANKROLL + 10_00)


def test_another_game_is_taken_up_only_after_the_running_round():
    felt, exposure = solo_felt("KS 9C QH 9D"), original("exposure", id="open-cards")
    felt.bet(1, "10")
    felt.run(inheritance.pick, exposure, is_usual=False)
    assert (felt.view()["variant"], felt.view()["like"], felt.dealer()) == ("blackjack", "open-cards", "9C ??")
    felt.move(1, "stand")
    felt.run(inheritance.follow, exposure)
    assert (felt.view()["variant"], felt.state.inheritance.picked) == ("exposure", "open-cards")
    felt.run(inheritance.pick, original(), is_usual=True)
    assert (felt.view()["variant"], felt.state.inheritance.picked) == ("blackjack", None)


@pytest.mark.parametrize(("bankroll", "bet"), [(BANKROLL, "500.00"), (12_34, "12.34")])
def test_max_is_the_most_that_limits_and_funds_allow(bankroll, bet):
    felt = solo_felt("KS 9C QH 9D", max_bet="500")
    felt.bankrolls[1] = bankroll
    felt.run(commands.bet, 1, "max")
    assert felt.seat()["bet"] == bet


def test_max_is_refused_with_the_reason_and_heeds_a_dealers_cover():
    felt = solo_felt()
    felt.bankrolls[1] = 99
    with refused("insufficient_funds"):
        felt.run(commands.bet, 1, "max")
    felt = Felt(variant="pontoon", seats=1)
    felt.join(DEALER, "100", dealer=True)
    felt.join(1)
    most = felt.view(1)["you"]["max_bet"]
    felt.run(commands.bet, 1, "max")
    assert felt.events("bet")[0]["amount"] == most != felt.view()["rules"]["max_bet"]


@pytest.mark.parametrize("seed", range(5))
def test_random_play_never_overdraws_and_can_be_followed(seed):
    felt, chance = solo_felt(insurance=True, surrender="late"), random.Random(seed)
    felt.shoes.seed, felt.bankrolls[1] = seed, 60_00
    felt.state.shoe.commitment, felt.state.shoe.next_commitment = (
        felt.shoes.commit_to_seed(1),
        felt.shoes.commit_to_seed(2),
    )
    felt.wait(0)
    follower = Follower(felt.view())
    while felt.state.round < 40 and (actions := felt.actions()):
        if actions == ["bet"]:
            felt.bet(1, min("9.55", felt.view(1)["you"]["max_bet"], key=float))
        else:
            action = chance.choice(actions)
            felt.move(1, action, take=action == "insurance" and felt.bankrolls[1] > 5_00)
        for event in felt.events(after=follower.view["version"]):
            follower.apply(event)
        assert follower.view == comparable(felt.view())
        assert felt.bankrolls[1] >= 0
        assert felt.bankrolls[1] + felt.state.seats[0].bet == 60_00 + sum(each.amount for each in felt.payments)
