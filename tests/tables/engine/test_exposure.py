"""Double Exposure. A script is in the order dealt: the player, the dealer, the player, the dealer, and then draws."""

import pytest

from tests.support.felt import Felt, refused


def exposure(script="", **rules):
    return Felt(script, variant="exposure", **rules)


@pytest.mark.parametrize("viewer", [1, None], ids=["player", "spectator"])
def test_both_of_the_dealers_cards_are_on_show_before_the_first_move(viewer):
    felt = exposure("7C QH 8D 4S").deal()
    view = felt.view(viewer)
    assert (view["phase"], view["dealer"]["cards"], view["dealer"]["total"]) == ("playing", ["QH", "4S"], 14)
    assert [event["card"] for event in felt.events("card", viewer=viewer)] == ["7C", "QH", "8D", "4S"]


@pytest.mark.parametrize(
    ("script", "moves", "hand", "dealer"),
    [
        pytest.param("JC QH 9D 8S", "stand", "JC 9D win 100.00", "QH 8S", id="higher wins"),
        pytest.param("JC QH 7D 8S", "stand", "JC 7D lose -100.00", "QH 8S", id="lower loses"),
        pytest.param("JC QH 2D 4S 9H", "stand", "JC 2D win 100.00", "QH 4S 9H", id="the dealer busts"),
        pytest.param("JC QH 8D 8S", "stand", "JC 8D lose -100.00", "QH 8S", id="a tie loses"),
        pytest.param("JC QH 4D 3S 7C 8H", "hit", "JC 4D 7C lose -100.00", "QH 3S 8H", id="a tie on 21 loses"),
        pytest.param("7C QH 4D 9S 8C", "double", "7C 4D 8C lose -200.00", "QH 9S", id="a doubled tie loses both bets"),
        pytest.param("AC 6H QD 5S", "", "AC QD blackjack 100.00", "6H 5S", id="a natural wins even money"),
        pytest.param("AC JH QD AS", "", "AC QD blackjack 100.00", "JH AS", id="a natural beats the dealer's"),
        pytest.param("7C AH 4D JS", "", "7C 4D lose -100.00", "AH JS", id="the dealer's natural ends the round"),
    ],
)
def test_a_round(script, moves, hand, dealer):
    felt = exposure(script).deal().moves(moves)
    assert (felt.hands(), felt.dealer(), felt.view()["phase"]) == ([hand], dealer, "betting")
    assert float(felt.seat()["stake"]) == 1000 + float(hand.split()[-1])


def test_a_better_payout_holds_against_the_dealers_natural_too():
    assert exposure("AC JH QD AS", blackjack_pays="3:2").deal().hands() == ["AC QD blackjack 150.00"]


def test_an_ace_brings_no_offer_of_insurance_and_no_hand_may_surrender():
    felt = exposure("JC AH 6D 9S").deal()
    assert (felt.view()["phase"], felt.actions()) == ("playing", ["hit", "stand"])


@pytest.mark.parametrize(("first", "second"), [("2C", "7D"), ("3C", "7D"), ("4C", "7D")])
def test_a_hard_9_10_or_11_may_double(first, second):
    felt = exposure(f"{first} QH {second} 7S JD").deal().moves("double")
    assert felt.hands() == [f"{first} {second} JD win 200.00"]


@pytest.mark.parametrize(("first", "second"), [("2C", "6D"), ("5C", "7D"), ("AC", "8D")])
def test_no_other_hand_may_double(first, second):
    felt = exposure(f"{first} QH {second} 6S").deal()
    with refused("illegal_move", "only on hard 9-11"):
        felt.move(1, "double")


def test_a_pair_splits_once_and_each_hand_loses_its_own_tie():
    felt = exposure("9C QH 9D 8S 9H JD").deal().moves("split")
    with refused("illegal_move", "limit of hands for a box is 2"):
        felt.move(1, "split")
    assert felt.moves("stand stand").hands() == ["9C 9H lose -100.00", "9D JD win 100.00"]


@pytest.mark.parametrize(
    ("rule", "value"),
    [("insurance", True), ("surrender", "late"), ("hole_card", False), ("face_down", True), ("charlie", 5)],
)
def test_a_rule_that_needs_hidden_cards_is_refused_by_name_at_the_opening_and_later(rule, value):
    with refused("invalid", f"^rules.{rule}: .*does not let"):
        exposure(**{rule: value})
    felt = exposure()
    with refused("invalid", f"^rules.{rule}: .*does not let"):
        felt.configure(rules={rule: value})


def test_rules_that_conflict_in_blackjack_conflict_here_too():
    with refused("invalid", "^rules.min_bet: .*above the maximum"):
        exposure(min_bet=50, max_bet=20)
