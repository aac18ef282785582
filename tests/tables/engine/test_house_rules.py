"""Each rule of the table, in its corners. A script is in the order dealt."""

import pytest

from tests.support.felt import Felt, refused

HIT_ACES = {"hit_split_aces": True}
NO_HOLE = {"hole_card": False}
ACES_AGAIN = {"resplit_aces": True}


@pytest.mark.parametrize(
    ("rules", "script", "moves", "hands", "dealer"),
    [
        ({"dealer_hits_soft_17": True}, "KD AS 7D 6H 2C", "stand", ["KD 7D lose -100.00"], "AS 6H 2C"),
        ({"dealer_hits_soft_17": True}, "KD 2S 7D 4H AC TC", "stand", ["KD 7D push 0.00"], "2S 4H AC TC"),
        ({"dealer_hits_soft_17": True}, "KD AS 9D 7H", "stand", ["KD 9D win 100.00"], "AS 7H"),
        ({"blackjack_pays": "1:1"}, "AD 5S JD 7H", "", ["AD JD blackjack 100.00"], "5S 7H"),
        ({"blackjack_pays": "2:1"}, "AD 5S JD 7H", "", ["AD JD blackjack 200.00"], "5S 7H"),
        (HIT_ACES, "AD 9S AC 9H 2C 6C KC", "split hit stand", ["AD 2C 6C win 100.00", "AC KC win 100.00"], "9S 9H"),
        (HIT_ACES, "AD 9S AC 9H 2C 6C KC", "split double", ["AD 2C 6C win 200.00", "AC KC win 100.00"], "9S 9H"),
        (ACES_AGAIN, "AD 9S AC 9H AH 9C", "split stand", ["AD AH lose -100.00", "AC 9C win 100.00"], "9S 9H"),
        (ACES_AGAIN | {"max_hands": 2}, "AD 9S AC 9H AH 9C", "split",
         ["AD AH lose -100.00", "AC 9C win 100.00"], "9S 9H"),
        ({"surrender": "late"}, "KD 5S 6D 7H", "surrender", ["KD 6D surrender -50.00"], "5S 7H"),
        ({"surrender": "late"}, "KD AS 6D QH", "", ["KD 6D lose -100.00"], "AS QH"),
        (NO_HOLE, "KD 5S 9D 7H 6C", "stand", ["KD 9D win 100.00"], "5S 7H 6C"),
        (NO_HOLE, "KD 5S 6D QH", "hit", ["KD 6D QH lose -100.00"], "5S"),
        (NO_HOLE, "KD 5S AD 2H", "", ["KD AD blackjack 150.00"], "5S 2H"),
        (NO_HOLE, "KD AS AD QH", "", ["KD AD push 0.00"], "AS QH"),
        (NO_HOLE, "KD AS 5D 6H QH", "hit", ["KD 5D 6H lose -100.00"], "AS QH"),
        (NO_HOLE, "KD AS QD AC 9C JH", "split stand", ["KD AC lose -100.00", "QD 9C lose -100.00"], "AS JH"),
        (NO_HOLE | {"charlie": 5}, "2D AS 2C 2H 2S 3D", "hit hit hit", ["2D 2C 2H 2S 3D win 100.00"], "AS"),
        ({"charlie": 5}, "2D 5S 2C 7H 2H 2S 3D", "hit hit hit", ["2D 2C 2H 2S 3D win 100.00"], "5S 7H"),
        ({"charlie": 5}, "2D 5S 2C 7H 5H 5D KD", "hit hit hit", ["2D 2C 5H 5D KD lose -100.00"], "5S 7H"),
        ({"charlie": 6}, "2D 9S 2C 9H 2H 2S 3D", "hit hit hit stand", ["2D 2C 2H 2S 3D lose -100.00"], "9S 9H"),
    ],
)  # fmt: skip
def test_a_round(rules, script, moves, hands, dealer):
    felt = Felt(script, **rules).deal().moves(moves)
    assert (felt.hands(), felt.dealer(), felt.view()["phase"]) == (hands, dealer, "betting")
    assert float(felt.seat()["stake"]) == 1000 + sum(float(hand.split()[-1]) for hand in hands)


@pytest.mark.parametrize(
    ("pays", "bet", "net"), [("3:2", "3.33", "4.99"), ("6:5", "1.04", "1.24"), ("6:5", "5", "6.00")]
)
def test_a_payout_is_rounded_down(pays, bet, net):
    assert Felt("AD 5S JD 7H", blackjack_pays=pays).deal(bet=bet).hands() == [f"AD JD blackjack {net}"]


def test_the_half_that_a_surrender_returns_is_rounded_down_and_comes_at_once():
    felt = Felt("KD KC 9S 6D 6C 9H", surrender="late").deal(2, bet="3.33").moves("surrender")
    assert (felt.seat()["hands"][0]["status"], felt.seat()["stake"]) == ("surrendered", "998.33")


@pytest.mark.parametrize(
    ("double_on", "allowed"),
    [("any", {"5 3", "5 4", "6 4", "6 5", "7 5", "A 8", "A 9"}), ("9-11", {"5 4", "6 4", "6 5"}),
     ("10-11", {"6 4", "6 5"}), ("none", set())],
)  # fmt: skip
def test_doubles_go_by_the_hard_total(double_on, allowed):
    def may_double(ranks):
        return "double" in Felt(f"{ranks[0]}D 9S {ranks[2]}C 9H", double_on=double_on).deal().actions()

    assert set(filter(may_double, ["5 3", "5 4", "6 4", "6 5", "7 5", "A 8", "A 9"])) == allowed


@pytest.mark.parametrize(
    ("rules", "script", "before", "action", "reason"),
    [
        ({"double_on": "none"}, "6D 9S 5C 9H", "", "double", "no doubling"),
        ({"double_on": "10-11"}, "4D 9S 5C 9H", "", "double", "hard 10-11"),
        ({"double_after_split": False}, "6D 9S 6C 9H 5C", "split", "double", "after a split"),
        ({"max_hands": 1}, "6D 9S 6C 9H", "", "split", "is 1"),
        ({"split_by": "rank"}, "JD 9S QD 9H", "", "split", "same rank"),
        ({"hit_split_aces": True}, "AD 9S AC 9H AH", "split", "split", "second time"),
        (ACES_AGAIN, "AD 9S AC 9H AH", "split", "hit", "one card only"),
        (ACES_AGAIN, "AD 9S AC 9H AH", "split", "double", "one card only"),
        ({"surrender": "late"}, "6D 9S 6C 9H 5C", "split", "surrender", "never after a split"),
        ({"surrender": "late"}, "6D 9S 6C 9H 2C", "hit", "surrender", "first decision"),
    ],
)
def test_what_a_rule_forbids(rules, script, before, action, reason):
    felt = Felt(script, **rules).deal().moves(before)
    assert action not in felt.actions()
    with refused("illegal_move", reason):
        felt.move(1, action)


def test_a_pair_by_rank_splits():
    assert "split" in Felt("QD 9S QC 9H", split_by="rank").deal().actions()


@pytest.mark.parametrize(("stake", "actions"), [("300", ["stand", "split"]), ("299.99", ["bet"])])
def test_a_split_ace_is_asked_again_only_if_the_stake_allows(stake, actions):
    assert Felt("AD 9S AC 9H AH 9C", **ACES_AGAIN).deal(stake=stake).moves("split").actions() == actions


def test_a_charlie_wins_against_a_dealers_natural_that_others_lose_to():
    felt = Felt("2D KC AS 2C KD 2H 2S 3D QH", charlie=5, **NO_HOLE).deal(2).moves("hit hit hit").moves("stand", 2)
    assert (felt.hands(1)[0][-10:], felt.hands(2)) == ("win 100.00", ["KC KD lose -100.00"])


def test_no_double_after_a_split_leaves_other_hands_their_double():
    assert "double" in Felt("6D 9S 5C 9H", double_after_split=False).deal().actions()
