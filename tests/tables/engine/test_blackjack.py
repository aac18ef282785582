"""Rounds at the default rules. A script is in the order dealt: players, up card, players, hole card, draws."""

import pytest

from tests.support.felt import Felt, refused


@pytest.mark.parametrize(
    ("script", "moves", "hands", "dealer"),
    [
        ("KD 9S QD 9H", "stand", ["KD QD win 100.00"], "9S 9H"),
        ("KD 9S 7D 9H", "stand", ["KD 7D lose -100.00"], "9S 9H"),
        ("KD 9S 8D 9H", "stand", ["KD 8D push 0.00"], "9S 9H"),
        ("2D 9S 3D 7H 6C", "stand", ["2D 3D win 100.00"], "9S 7H 6C"),
        ("KD 5S 2D 7H QC", "hit", ["KD 2D QC lose -100.00"], "5S 7H"),
        ("KD 9S 2D 9H 9C", "hit", ["KD 2D 9C win 100.00"], "9S 9H"),
        ("AD 9S 5D 9H KC 2C", "hit hit stand", ["AD 5D KC 2C push 0.00"], "9S 9H"),
        ("KD AS 7D 6H", "stand", ["KD 7D push 0.00"], "AS 6H"),
        ("KD AS 9D 5H QC 4C", "stand", ["KD 9D lose -100.00"], "AS 5H QC 4C"),
        ("AD 5S JD 7H", "", ["AD JD blackjack 150.00"], "5S 7H"),
        ("AD AS JD QH", "", ["AD JD push 0.00"], "AS QH"),
        ("9D QS 2D AH", "", ["9D 2D lose -100.00"], "QS AH"),
        ("7D 9S 4D 9H 2C", "double", ["7D 4D 2C lose -200.00"], "9S 9H"),
        ("7D 9S 4D 9H 9C", "double", ["7D 4D 9C win 200.00"], "9S 9H"),
        ("7D 5S 6D 9H 9C", "double", ["7D 6D 9C lose -200.00"], "5S 9H"),
        ("7D 9S 7C 9H 4C KC 2H", "split double stand", ["7D 4C KC win 200.00", "7C 2H lose -100.00"], "9S 9H"),
        ("QD 9S JC 9H AC 8C", "split stand", ["QD AC win 100.00", "JC 8C push 0.00"], "9S 9H"),
        ("AD 9S AC 9H QC AH", "split", ["AD QC win 100.00", "AC AH lose -100.00"], "9S 9H"),
        ("9D 6S 9C TH 5C KC 9H 8C", "split hit stand", ["9D 5C KC lose -100.00", "9C 9H win 100.00"], "6S TH 8C"),
    ],
)
def test_a_round(script, moves, hands, dealer):
    felt = Felt(script).deal().moves(moves)
    assert (felt.hands(), felt.dealer(), felt.view()["phase"]) == (hands, dealer, "betting")
    assert float(felt.seat()["stake"]) == 1000 + sum(float(hand.split()[-1]) for hand in hands)
    assert felt.seat()["bet"] == "0.00"


def test_cards_go_round_the_table_from_the_lowest_seat():
    felt = Felt("2S 3S 4S 5S 6S 7S")
    felt.join(1, seat=5)
    felt.join(2, seat=2)
    felt.bet(1)
    felt.bet(2)
    assert (felt.hands(2), felt.hands(5), felt.dealer()) == (["2S 5S playing"], ["3S 6S waiting"], "4S ??")
    assert felt.view()["dealer"]["total"] == 4
    assert (felt.actions(2), felt.actions(1)) == (["hit", "stand", "double"], [])


def test_a_resplit_hand_lies_right_after_its_twin_and_four_is_the_limit():
    felt = Felt("3S 9S 3H 9H 3D 3C 3S").deal().moves("split split split")
    assert felt.hands() == ["3S 3S playing", "3C waiting", "3D waiting", "3H waiting"]
    assert (felt.seat()["bet"], felt.seat()["stake"]) == ("400.00", "600.00")
    with refused("illegal_move", "limit of hands for a box is 4"):
        felt.move(1, "split")


def test_a_bust_is_paid_at_once_while_others_play_on():
    felt = Felt("KD 5S 6C 6D 5H TH QC 9C").deal(2).moves("hit")
    assert (felt.hands(1), felt.seat(1)["bet"]) == (["KD 6D QC lose -100.00"], "0.00")
    felt.move(2, "stand")
    assert (felt.hands(1), felt.hands(2)) == (["KD 6D QC lose -100.00"], ["5S 5H win 100.00"])
    assert [payment.amount for payment in felt.payments] == [-100_00, 100_00]


def test_a_natural_takes_no_turn_and_beats_a_drawn_21():
    felt = Felt("AD KS 7C QD KH 4C TC").deal(2)
    assert felt.view()["turn"]["seat"] == 2
    felt.move(2, "stand")
    assert (felt.hands(1), felt.dealer()) == (["AD QD blackjack 150.00"], "7C 4C TC")


@pytest.mark.parametrize("action", ["double", "split"])
def test_a_raise_needs_exactly_the_bet_and_a_top_up_helps_in_mid_hand(action):
    felt = Felt("4D 9S 4C 9H 2C").deal(stake="199.99")
    deadline = felt.view()["deadline"]
    assert felt.actions() == ["hit", "stand"]
    with refused("insufficient_funds", "0.01 short.*/tables/felt/top-up"):
        felt.move(1, action)
    felt.wait(1)
    felt.top_up(1, "0.01")
    assert (felt.actions(), felt.view()["deadline"]) == (["hit", "stand", "double", "split"], deadline)
    felt.move(1, action)
    assert felt.seat()["stake"] == "0.00"


@pytest.mark.parametrize(
    ("script", "before", "action", "reason"),
    [
        ("4D 9S 4C 9H 2C", "hit", "double", "two cards"),
        ("4D 9S 4C 9H 4H", "hit", "split", "pair"),
        ("4D 9S 5C 9H", "", "split", "pair"),
        ("4D 9S 5C 9H", "", "surrender", "no surrender"),
        ("4D AS 5C 9H", "", "insurance", "not on offer"),
        ("4D 9S 5C 9H", "", "buy", "no buy in blackjack"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(script, before, action, reason):
    felt = Felt(script).deal().moves(before)
    with refused("illegal_move", reason):
        felt.move(1, action)


def test_only_the_awaited_seat_moves():
    felt = Felt("KD KS 7C QD KH TC").deal(2)
    with refused("not_your_turn", "seat 1"):
        felt.move(2, "split")
    with refused("not_seated", "join"):
        felt.move(3, "hit")
    felt.moves("stand").moves("stand", player=2)
    with refused("not_your_turn", "No round"):
        felt.move(2, "hit")
