import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tables.simulator.environment import ACTIONS
from tests.support.servers import ROOT


def make(**options):
    return gymnasium.make("CasinoBlackjack-v0", **options).unwrapped


def scripted(script, **options):
    environment = make(**options)
    environment.reset(seed=1)
    while not environment.step(0)[2]:
        pass
    environment._game.state.script, environment._game.state.new_shoe_wanted = script.replace(" ", ""), True
    return environment


def legal(info):
    return [name for name, allowed in zip(ACTIONS, info["action_mask"], strict=True) if allowed]


@pytest.mark.parametrize(
    "options",
    [{"count": "hi-lo", "insurance": True, "boxes": 2}, {"hole_card": False}]
    + [{"variant": name} for name in ("spanish21", "freebet", "exposure")],
)
def test_it_passes_gymnasiums_checks_and_random_play_stays_in_its_spaces(options):
    check_env(environment := make(**options))
    environment.action_space.seed(1)
    for _ in range(200):
        (seen, info), is_over = environment.reset(), False
        while not is_over:
            assert seen in environment.observation_space
            seen, _, is_over, _, info = environment.step(environment.action_space.sample(info["action_mask"]))


def test_a_split_and_a_double_are_paid_when_the_round_ends_and_the_hole_card_is_not_counted_before():
    environment = scripted("8S 6C 8H TD 3D 9S KC KH", count="ko")
    seen, info = environment.reset()
    assert (seen["pair"], seen["up_card"], seen["hole_card"], seen["count"]) == (8, 6, 0, 1)
    assert legal(info) == ["stand", "hit", "double", "split"]
    steps = [environment.step(ACTIONS.index(move))[1:3] for move in ("split", "double", "stand")]
    assert steps == [(0, False), (0, False), (3, True)]
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(0)


def test_insurance_is_a_step_and_a_natural_takes_one():
    environment = scripted("TS AC 9H KD AS 9C KH 9D", insurance=True)
    assert legal(environment.reset()[1]) == ["stand", "insurance"]
    assert environment.step(ACTIONS.index("insurance"))[1:3] == (0, True)
    assert legal(environment.reset()[1]) == ["stand"]
    assert environment.step(ACTIONS.index("hit"))[1:3] == (1.5, True)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"deks": 2}, "Did you mean decks"),
        ({"variant": "pontoon"}, "spanish21"),
        ({"count": "x"}, "hi-lo"),
        ({"seats": 2}, "one seat"),
    ],
)
def test_a_faulty_option_is_named(options, named):
    with pytest.raises(ValueError, match=named):
        make(**options)


def test_it_takes_what_training_libraries_send():
    environment = make(render_mode=None, decks=np.int64(2), dealer_hits_soft_17="no")
    assert (environment.rules.decks, environment.rules.dealer_hits_soft_17) == (2, False)
    assert environment.reset(seed=np.int64(5))[0] == environment.reset(seed=5)[0]
    with pytest.raises(TypeError, match="render_mode"), pytest.warns(UserWarning, match="rgb_array"):
        make(render_mode="rgb_array")


def test_the_example_learns_more_than_to_stand():
    output = subprocess.check_output([sys.executable, ROOT / "examples/learn.py", "15000"], text=True)
    assert 0 < float(re.search(r"([\d.]+) points from the best play, which has 0.403%", output)[1]) < 12  # standing: 15
