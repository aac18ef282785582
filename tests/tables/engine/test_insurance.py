import pytest

from tests.support.felt import Felt, refused


def asked(hole, players=2, **options):
    script = {1: "KD AS 9D", 2: "KD KC AS 9D 9C"}[players]
    return Felt(f"{script} {hole}", insurance=True, **options.pop("rules", {})).deal(players, **options)


def test_all_answer_side_by_side_under_one_clock():
    felt = asked("QH")
    view = felt.view()
    assert (view["phase"], view["turn"]["seat"], felt.actions(1), felt.actions(2)) == (
        "insurance",
        None,
        *[["insurance"]] * 2,
    )
    felt.wait(3)
    felt.move(2, "insurance", take=True, turn=view["turn"]["id"])
    assert (felt.view()["deadline"], felt.dealer(), felt.seat(2)["bet"]) == (view["deadline"], "AS ??", "150.00")
    with refused("not_your_turn"):
        felt.move(2, "insurance", take=True)
    with refused("illegal_move", "insurance first"):
        felt.move(1, "hit")
    felt.move(1, "insurance", take=False, turn=view["turn"]["id"])
    shown = [(seat["insurance"], seat["insurance_net"], seat["stake"]) for seat in felt.view()["seats"]]
    assert shown == [("0.00", None, "900.00"), ("50.00", "100.00", "1000.00")]
    assert (felt.hands(2), felt.view(2)["you"]["last_result"]["net"]) == (["KC 9C lose -100.00"], "0.00")


def test_lost_insurance_is_taken_at_the_peek_and_costs_half_rounded_down():
    felt = asked("7H", players=1, bet="3.33")
    felt.move(1, "insurance", take=True)
    assert (felt.seat()["insurance_net"], felt.seat()["bet"], felt.dealer()) == ("-1.66", "3.33", "AS ??")
    felt.move(1, "stand")
    assert felt.seat()["stake"] == "1001.67"


def test_silence_declines_and_is_no_missed_round():
    felt = asked("7H", rules={"idle_rounds": 1})
    felt.wait(10)
    assert [seat["insurance"] for seat in felt.view()["seats"]] == ["0.00", "0.00"]
    felt.moves("stand").moves("stand", 2)
    assert len(felt.seated()) == 2


@pytest.mark.parametrize(("hole", "outcome"), [("QH", "push 0.00"), ("7H", "blackjack 150.00")])
def test_insuring_a_natural_is_even_money(hole, outcome):
    felt = Felt(f"KD AS AD {hole}", insurance=True).deal()
    felt.move(1, "insurance", take=True)
    assert (felt.hands(), felt.seat()["stake"]) == ([f"KD AD {outcome}"], "1100.00")


@pytest.mark.parametrize(
    ("stake", "bet", "phase"), [("150", "100", "insurance"), ("149.99", "100", "playing"), ("1", "0.01", "playing")]
)
def test_who_cannot_pay_is_not_asked(stake, bet, phase):
    assert asked("7H", players=1, stake=stake, bet=bet, rules={"min_bet": "0.01"}).view()["phase"] == phase


def test_a_ten_up_brings_no_offer():
    assert Felt("KD QS 9D 7H", insurance=True).deal().view()["phase"] == "playing"


@pytest.mark.parametrize(("second", "net"), [("QH", "100.00"), ("2H", "-50.00")])
def test_without_a_hole_card_open_insurance_gets_its_card_though_the_hand_is_bust(second, net):
    felt = asked(f"5C {second}", players=1, rules={"hole_card": False})
    felt.move(1, "insurance", take=True)
    assert felt.seat()["insurance_net"] is None
    felt.move(1, "hit")
    assert (felt.dealer(), felt.seat()["insurance_net"]) == (f"AS {second}", net)


def test_who_leaves_declines():
    felt = asked("7H")
    felt.leave(2)
    felt.move(1, "insurance")
    assert (felt.seat(2)["insurance"], felt.view()["phase"]) == ("0.00", "playing")


def test_a_single_cent_of_insurance_is_offered_and_can_win():
    felt = asked("QH", players=1, bet="0.02", rules={"min_bet": "0.01"})
    felt.move(1, "insurance", take=True)
    assert (felt.seat()["insurance_net"], felt.events("paid")[0]["outcome"]) == ("0.02", "win")


def test_without_a_hole_card_one_insured_seat_of_several_is_enough_for_the_second_card():
    felt = asked("5C 5D QH", rules={"hole_card": False})
    felt.move(1, "insurance", take=True)
    felt.move(2, "insurance")
    felt.moves("hit").moves("hit", 2)
    assert (felt.dealer(), felt.seat()["insurance_net"]) == ("AS QH", "100.00")
