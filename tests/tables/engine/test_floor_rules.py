"""Early surrender, moves for less, burnt cards, and taking a bet back."""

import pytest

from tables.engine import commands
from tests.support.felt import Felt, refused


@pytest.mark.parametrize(
    ("rule", "up_card", "offered"),
    [("any", "AC", True), ("ten", "KC", True), ("ten", "5C", True), ("ten", "AC", False)],
)
def test_early_surrender_saves_half_before_any_natural(rule, up_card, offered):
    felt = Felt(f"TS {up_card} 6H", hole_card=False, early_surrender=rule).deal()
    assert ("surrender" in felt.actions()) == offered
    if offered:
        assert (felt.moves("surrender").hands(), felt.dealer()) == (["TS 6H surrender -50.00"], up_card)


def test_early_surrender_needs_a_table_without_a_hole_card():
    with refused("invalid", "^rules.early_surrender: "):
        Felt(early_surrender="any")


def test_a_short_stake_doubles_for_less():
    felt = Felt("6S 6C 5H TD 9D 8S", for_less=True).deal(stake="130")
    assert (felt.actions(), felt.view(1)["you"]["max_bet"]) == (["hit", "stand", "double"], "30.00")
    with refused("insufficient_funds"):
        felt.move(1, "double")
    with refused("invalid", "most for one double is 100.00"):
        felt.move(1, "double", "100.01")
    felt.move(1, "double", "30")
    assert felt.hands() == ["6S 5H 9D win 130.00"]


def test_a_short_stake_insures_for_less():
    felt = Felt("TS AC 9H KD", for_less=True, insurance=True).deal(stake="120")
    felt.move(1, "insurance", "20", take=True)
    assert felt.seat()["stake"] == "60.00"


def test_without_the_rule_a_move_takes_no_amount():
    with refused("invalid", "^amount: .*for_less"):
        Felt("6S 6C 5H TD").deal().move(1, "double", "30")


def test_each_shoe_is_burnt_and_a_script_is_not():
    felt = Felt("AS 9C KH 9D", burn=3, penetration=0).deal()
    assert felt.view()["shoe"]["cards_left"] == 312
    for shoe in (1, 2):
        felt.bet(1)
        felt.wait(10)
        first = next(event for event in felt.events("card") if event["shoe"] == shoe)
        assert (first["position"], first["card"], first["cards_left"]) == (3, felt.shoes.shuffled[shoe][3], 308)
    assert [event["burnt"] for event in felt.events("shuffled")] == [3, 3]


@pytest.fixture
def waiting():
    """Player 1 has bet, and player 2 has not."""
    felt = Felt(side_bets="buster", idle_seconds=60)
    felt.join(1)
    felt.join(2)
    felt.bet(1, "100", {"buster": "5"})
    return felt


def test_a_bet_comes_back_whole_and_only_once(waiting):
    waiting.take_back(1)
    assert (waiting.seat()["stake"], waiting.seat()["side_bets"], waiting.view()["deadline"]) == ("1000.00", [], None)
    with refused("illegal_move", "no bet"):
        waiting.take_back(1)


def test_a_dealt_bet_stays(waiting):
    waiting.state.script = "TS9CTH9D"
    waiting.wait(10)
    with refused("betting_closed"):
        waiting.take_back(1)


def test_taking_back_does_not_restart_the_betting_clock_but_one_that_ran_out_starts_anew(waiting):
    deadline = waiting.view()["deadline"]
    waiting.wait(6)
    waiting.take_back(1)
    waiting.bet(1)
    assert waiting.view()["deadline"] == deadline
    waiting.take_back(1)
    waiting.wait(6)
    waiting.bet(1)
    assert (waiting.view()["round"], waiting.view()["deadline"] > deadline) == (0, True)


def test_taking_back_does_not_keep_a_seat(waiting):
    for _ in range(5):
        waiting.take_back(1)
        waiting.wait(11)
        waiting.bet(1)
    waiting.take_back(1)
    waiting.wait(5)
    assert waiting.seated() == {}


def test_there_is_a_limit_from_one_deal_to_the_next(waiting):
    for _ in range(commands.MAX_TAKE_BACKS):
        waiting.take_back(1)
        waiting.bet(1)
    with refused("limit_reached"):
        waiting.take_back(1)


def test_at_a_hot_seat_table_the_last_bet_comes_back_unless_a_seat_is_named():
    felt = Felt(hot_seat=["north", "east", "south", "west"])
    for _ in range(3):
        felt.bet(1)
    felt.take_back(1)
    felt.take_back(1, seat=1)
    assert [seat["bet"] for seat in felt.view()["seats"]] == ["0.00", "100.00", "0.00", "0.00"]


def test_a_leavers_bet_does_not_take_the_clock_from_another(waiting):
    waiting.join(3)
    waiting.bet(2)
    deadline = waiting.view()["deadline"]
    waiting.leave(1)
    assert waiting.view()["deadline"] == deadline
