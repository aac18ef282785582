"""The compiled vector environment, held to a `SyncVectorEnv` of the engine's, which is dealt the same shoes."""

import random
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import FlattenObservation, RecordEpisodeStatistics

from tables.engine.variants import VARIANTS
from tables.simulator.compiled_setup import CompiledOrder
from tables.simulator.counts import COUNTS
from tables.simulator.environment import ACTIONS, BlackjackEnv
from tables.simulator.shoes import SeededShoes
from tables.simulator.table import ChartTable
from tables.simulator.vector_environment import BlackjackVectorEnv
from tests.tables.simulator.test_one_truth import random_rules

make_vec = partial(gymnasium.make_vec, "CasinoBlackjack-v0")


def assert_alike(ours, theirs):
    """Compare the results of a step or a reset, with their types. An info counts only where its mask says so."""
    (seen, *arrays, info), (their_seen, *their_arrays, their_info) = ours, theirs
    assert seen.keys() == their_seen.keys()
    pairs = {name: (seen[name], their_seen[name]) for name in seen}
    pairs |= enumerate(zip(arrays, their_arrays, strict=True))
    assert {name for name in info if name[0] != "_" and info[f"_{name}"].any()} == {
        name for name in their_info if name[0] != "_"
    }
    for name, values in their_info.items():
        where = their_info.get(f"_{name}", ...)
        pairs[name] = info[name][where], values[where]
    assert {name: (found.dtype, found.tolist()) for name, (found, _) in pairs.items()} == {
        name: (expected.dtype, expected.tolist()) for name, (_, expected) in pairs.items()
    }


def assert_plays_as_the_engine(monkeypatch, steps, **options):
    ours, theirs = make_vec(4, **options), make_vec(4, "sync", **options)
    assert isinstance(ours, BlackjackVectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    shoes = (SeededShoes(ours.rules, "", CompiledOrder(ours.rules, str(seed))) for seed in range(7, 11))
    monkeypatch.setattr(
        "tables.simulator.environment.ChartTable", lambda *given, plan: ChartTable(*given, plan=plan, shoes=next(shoes))
    )
    assert_alike(result := ours.reset(seed=7), theirs.reset(seed=7))
    chance = np.random.default_rng(1)
    for step in range(steps):
        if step % 40 == 39:  # leaves some rounds unfinished
            some = np.arange(4) != chance.integers(5)
            assert_alike(result := ours.reset(options={"reset_mask": some}), theirs.reset(options={"reset_mask": some}))
        # Mostly legal moves, and above all hits and splits, which make the long rounds.
        liking = chance.random((4, len(ACTIONS))) * [1, 1.5, 0.8, 3, 0.6, 1]
        actions = (liking * (result[-1]["action_mask"] | (step % 7 == 0))).argmax(axis=1)
        assert_alike(result := ours.step(actions), theirs.step(actions))


@pytest.mark.parametrize("variant", ["spanish21", "freebet", "exposure", *["blackjack"] * 4])
def test_random_rules(variant, request, monkeypatch):
    chance = random.Random(request.node.name)
    rules = random_rules(chance, VARIANTS[variant].rules_type, seats=1)
    options = {name: getattr(rules, name) for name in rules.__struct_fields__}
    assert_plays_as_the_engine(monkeypatch, 500, variant=variant, count=chance.choice(list(COUNTS)), **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"face_down": True, "insurance": True, "boxes": 3, "decks": 1, "penetration": 0.9, "count": "halves"},
        {"hole_card": False, "early_surrender": "ten", "insurance": True, "resplit_aces": True, "boxes": 2},
    ],
)
def test_the_corners(options, monkeypatch):
    assert_plays_as_the_engine(monkeypatch, 500, **options)


def totals(environments, **given):
    """Return the totals that each environment sees in some steps."""
    seen = [environments.reset(**given)[0]] + [environments.step([1] * environments.num_envs)[0] for _ in range(20)]
    return np.transpose([each["total"] for each in seen]).tolist()


def test_each_environment_has_its_own_seed():
    three = make_vec(3)
    first, second, third = totals(three, seed=np.int64(5))
    assert first != second != third
    assert totals(three, seed=[7, 5, 6]) == [third, first, second]
    assert totals(make_vec(1), seed=6) == [second]
    goes_on = totals(three, seed=[None, 5, None])
    assert (goes_on[0] != third, goes_on[1]) == (True, first)
    assert len({str(each) for _ in range(2) for each in totals(make_vec(2))}) == 4


def test_gymnasiums_wrappers_take_it():
    environments = FlattenObservation(RecordEpisodeStatistics(make_vec(8, count="hi-lo")))
    environments.reset(seed=1)
    seen, rewards, ended, _, info = environments.step(np.zeros(8, np.int32))
    assert seen in environments.observation_space
    assert ended.all()
    assert info["episode"]["r"].tolist() == rewards.tolist() != [0] * 8


@pytest.mark.parametrize(
    ("misuse", "named"),
    [
        (lambda two: two.step([0, 6]), "from 0 to 5"),
        (lambda two: two.step([-1, 0]), "from 0 to 5"),
        (lambda two: two.step([0.5, 1]), "whole number"),
        (lambda two: two.step(1), "2 actions"),
        (lambda two: two.reset(seed=[1, 2, 3]), "each of the 2"),
        (lambda two: two.reset(options={"reset_mask": [0, 1]}), "2 booleans"),
        (lambda _: make_vec(0), "at least 1"),
        (lambda _: make_vec(2, deks=2), "Did you mean decks"),
    ],
)
def test_a_misuse_is_named(misuse, named):
    (two := make_vec(2)).reset(seed=1)
    with pytest.raises(ValueError, match=named):
        misuse(two)


def test_nothing_is_played_before_all_are_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        make_vec(2).step([0, 0])
    with pytest.raises(gymnasium.error.ResetNeeded):
        make_vec(2).reset(options={"reset_mask": np.array([True, False])})


@pytest.mark.parametrize("missing", ["numba", "llvmlite.binding"])
def test_without_numba_the_engine_plays(missing, monkeypatch):
    monkeypatch.setitem(sys.modules, missing, None)
    if missing != "numba":
        for module in ("native", "vector_environment"):
            monkeypatch.delitem(sys.modules, f"tables.simulator.{module}")
    environments = make_vec(2, decks=1)
    assert isinstance(environments, SyncVectorEnv)
    assert environments.reset(seed=3)[0]["total"][1] == BlackjackEnv(decks=1).reset(seed=4)[0]["total"]
