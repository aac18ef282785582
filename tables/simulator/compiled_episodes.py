"""The step of the vector environment, which `native` compiles. It plays the simulator's own round.

That round cannot pause for a decision. So each step puts the shoe back as it was before the deal, and plays the round
again with the learner's answers so far. The first decision that has no answer is what the learner sees next.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.simulator.compiled import (
    ANSWERED,
    ASKED,
    OPEN_COUNT,
    OPEN_SITUATION,
    Answers,
    CompiledShoe,
    Game,
    Numbers,
    Workspace,
    card_count,
    play_round,
)
from tables.simulator.lookups.learner import INSURANCE_OFFER, PARTS, LearnerLookup
from tables.simulator.observations import FARTHEST_COUNT, STAND
from tables.simulator.plan import BET
from tables.simulator.results import Results

NO_ACTION = -1  # leaves an environment as it is
PAIR, UP_CARD, HOLE_CARD, INSURANCE, COUNT = map(PARTS.index, ("pair", "up_card", "hole_card", "insurance", "count"))


class Episodes(NamedTuple):
    """The state of all environments. They take turns at one shoe, which is copied in and out of `shoe_in_use`."""

    shoe_in_use: Numbers  # the memory of the `CompiledShoe`
    shoes_before: Numbers  # [environment] -> that memory before the deal
    shoes_after: Numbers  # [environment] -> the same after the round, if the learner stands from here on
    moves: NDArray[np.uint8]  # [environment] -> its `Answers.moves`
    progress: NDArray[np.int64]  # [environment] -> its `Answers.progress`
    is_over: NDArray[np.bool_]  # [environment] -> whether its next step deals a new round
    actions: NDArray[np.int64]  # [environment] -> the action to take in this step
    seen: NDArray[np.int64]  # [part, environment]
    masks: NDArray[np.int8]  # [environment, action]
    rewards: NDArray[np.float64]  # [environment]


def _copy(source: Numbers, target: Numbers) -> None:
    for index in range(len(source)):
        target[index] = source[index]


def _observe(
    shoe: CompiledShoe, work: Workspace, learner: LearnerLookup, episodes: Episodes, env: int, is_open: bool
) -> None:
    """Show the hand whose turn it is, or else the first."""
    progress, seen, spots = episodes.progress[env], episodes.seen, len(work.opening)
    situation, up_card = progress[OPEN_SITUATION], learner.value[shoe.on_table[spots]]
    if is_open:
        hand, count = work.opening[0] if situation == INSURANCE_OFFER else situation, progress[OPEN_COUNT]
    else:
        hand, count = work.finished[0, 0] or work.opening[0], card_count(shoe, shoe.state.running, 0)
    for part in range(len(seen)):
        seen[part, env] = learner.seen[hand, part]
    seen[PAIR, env] *= is_open
    seen[UP_CARD, env] = up_card
    seen[HOLE_CARD, env] = learner.value[shoe.on_table[2 * spots + 1]] if learner.shows_hole_card else 0
    seen[INSURANCE, env] = is_open and situation == INSURANCE_OFFER
    seen[COUNT, env] = min(max(count, -FARTHEST_COUNT), FARTHEST_COUNT)
    for action in range(len(learner.move)):
        episodes.masks[env, action] = (
            learner.legal[int(up_card == 1), situation, action] if is_open else action == STAND
        )


def step_episodes(
    shoe: CompiledShoe, game: Game, work: Workspace, learner: LearnerLookup, episodes: Episodes, results: Results
) -> None:
    """Take each environment's action, or deal it a new round. `results` has one round for each environment."""
    for env in range(len(episodes.actions)):
        action, is_new = episodes.actions[env], episodes.is_over[env]
        if action == NO_ACTION:
            continue
        moves, progress = episodes.moves[env], episodes.progress[env]
        if is_new:
            _copy(episodes.shoes_after[env], episodes.shoes_before[env])
            progress[ANSWERED] = 0
        else:
            moves[progress[ANSWERED]] = learner.move[action if episodes.masks[env, action] else STAND]
            progress[ANSWERED] += 1

        progress[ASKED], work.finished[0, 0] = 0, 0  # no hand is played out if the dealer has a natural
        _copy(episodes.shoes_before[env], episodes.shoe_in_use)
        play_round(shoe, game, work, Answers(moves, progress, learner.is_asked), results, env)
        _copy(episodes.shoe_in_use, episodes.shoes_after[env])

        is_open = progress[ASKED] > progress[ANSWERED]
        _observe(shoe, work, learner, episodes, env, is_open)
        episodes.is_over[env] = not (is_open or is_new)  # a round that ends at the deal still takes one step
        net = 0
        for box in range(game.boxes if episodes.is_over[env] else 0):
            net += results.box_nets[0, box, env]
        episodes.rewards[env] = net / BET
