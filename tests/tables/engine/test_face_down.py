import pytest

from tests.support.felt import Felt


def dealt(first, draws=""):
    return Felt(f"{first[0]} KC 9S {first[1]} QC 9H {draws}", face_down=True, surrender="late").deal(2)


def test_only_its_player_sees_a_hand_and_a_hit_lies_face_up():
    felt = dealt(["2D", "3D"], "4D").moves("hit")
    own, others = felt.seat(1, viewer=1)["hands"][0], felt.seat(1, viewer=2)["hands"][0]
    assert (own["cards"], own["total"], own["soft"]) == (["2D", "3D", "4D"], 9, False)
    assert (others["cards"], others["total"], others["soft"]) == ([None, None, "4D"], None, None)
    for viewer, seen in ((1, [("2D", 2), ("3D", 5), ("4D", 9)]), (2, [(None, None), (None, None), ("4D", None)])):
        assert [
            (each["card"], each["total"]) for each in felt.events("card", viewer=viewer) if each["seat"] == 1
        ] == seen


@pytest.mark.parametrize(
    ("cards", "move", "shown"),
    [
        (["KD", "6D"], "hit", "KD 6D 8H"),
        (["4D", "6D"], "double", "4D 6D 8H"),
        (["4D", "4C"], "split", "4D 8H"),
        (["KD", "6D"], "surrender", "KD 6D"),
        (["KD", "AD"], "", "KD AD"),
        (["KD", "6D"], "stand", "?? ??"),
    ],
)
def test_what_turns_a_hand_up(cards, move, shown):
    felt = dealt(cards, "8H").moves(move)
    assert felt.hands(1)[0].startswith(shown)
    assert felt.hands(2)[0].startswith("?? ??")


def test_the_settlement_turns_all_up():
    felt = dealt(["KD", "6D"]).moves("stand").moves("stand", 2)
    assert (felt.hands(1), felt.hands(2)) == (["KD 6D lose -100.00"], ["KC QC win 100.00"])


def test_a_player_is_told_that_a_hidden_hand_is_soft():
    felt = dealt(["AD", "6D"])
    assert [event["soft"] for event in felt.events("card", viewer=1) if event["seat"] == 1] == [True, True]


@pytest.mark.parametrize("viewer", [None, 1, 2])
def test_nobody_is_told_the_hole_card(viewer):
    dealers = [event for event in dealt(["2D", "3D"]).events("card", viewer=viewer) if event["seat"] == 0]
    assert [(event["card"], event["total"]) for event in dealers] == [("9S", 9), (None, 9)]


def test_a_hidden_21_looks_like_any_other_total():
    on_21, on_20 = (dealt([card, "6D"], "5H").moves("hit") for card in ("KD", "9D"))
    assert [felt.actions(1) for felt in (on_21, on_20)] == [["hit", "stand"]] * 2
    assert on_21.view(2) == on_20.view(2)
    assert on_21.events(viewer=2) == on_20.events(viewer=2)
    assert on_21.moves("stand").moves("stand", 2).hands(1) == ["KD 6D 5H win 100.00"]


def test_a_21_that_lies_face_up_stands_by_itself():
    assert dealt(["5D", "5C"], "6H KH").moves("split hit").hands(1)[0] == "5D 6H KH stood"
