import pytest

from tables.engine.reseeding import replace_seeds
from tables.engine.variant import GameStep
from tests.support.felt import Felt
from tests.support.follower import Follower, comparable


@pytest.mark.parametrize("script", ["KD 9S 2D", "KD 9S 2D 8H"], ids=["shuffled", "not yet shuffled"])
def test_a_round_goes_on_and_no_later_one_has_a_known_seed(script):
    felt = Felt(script).deal()
    before, follower, seen = felt.view(1), Follower(felt.view(1), "p1"), len(felt.log)
    game = GameStep(felt.variant, felt.state, felt.now, felt.shoes, felt.bankrolls.__getitem__)
    replace_seeds(game, felt.shoes)
    felt._keep(game)
    for event in felt.events(viewer=1, after=seen):
        follower.apply(event)
    assert follower.view == comparable(felt.view(1))
    assert felt.view(1) | {"shoe": before["shoe"], "version": before["version"]} == before
    assert felt.shoes.revealed == {}

    felt.moves("stand").bet(1)
    known = before["shoe"]["commitment"], before["shoe"]["next_commitment"]
    assert felt.events("shuffled")[-1]["commitment"] not in known
