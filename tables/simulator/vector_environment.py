"""Many Gymnasium environments that the compiled loop steps at once. `gymnasium.make_vec` builds it."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.compiled import PROGRESS_SIZE
from tables.simulator.compiled_episodes import NO_ACTION, Episodes, step_episodes
from tables.simulator.compiled_setup import CompiledOrder, new_game, new_shoe, new_workspace
from tables.simulator.lookups.learner import PARTS, learner_lookup, no_strategy
from tables.simulator.lookups.situations import Situations
from tables.simulator.native import BoundCall
from tables.simulator.observations import ACTIONS, NOT_AN_ACTION, SIZES, STAND
from tables.simulator.plan import ANY_COUNT, Plan
from tables.simulator.results import Results

Observations = dict[str, NDArray[np.int64]]
Flags = NDArray[np.bool_]


class BlackjackVectorEnv(VectorEnv[Observations, Any, Any]):
    """Plays as `SyncVectorEnv` does with so many of `BlackjackEnv`, but draws other shoes from a seed."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int, rules: BlackjackRules, plan: Plan, observed: gymnasium.Space[Any]) -> None:
        self.num_envs, self.rules, self._is_counting = num_envs, rules, bool(plan.tags)
        self.single_observation_space, self.single_action_space = observed, gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(observed, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._parts = PARTS if self._is_counting else tuple(SIZES)
        self._has_shoes = False

        situations, self._order = Situations(rules, for_learner=True), CompiledOrder(rules, "")
        shoe, memory = new_shoe(rules, plan, self._order), self._order.memory
        game = new_game(situations, no_strategy(rules), replace(plan, side_from=-ANY_COUNT))  # no side bets
        self._results = Results.blank(num_envs, 1, rules.boxes)
        self._episodes = Episodes(
            shoe_in_use=memory,
            shoes_before=np.zeros((num_envs, len(memory)), np.uint16),
            shoes_after=np.zeros((num_envs, len(memory)), np.uint16),
            moves=np.zeros((num_envs, 2 * len(shoe.on_table)), np.uint8),  # a move draws a card or ends a hand
            progress=np.zeros((num_envs, PROGRESS_SIZE), np.int64),
            is_over=np.zeros(num_envs, np.bool_),
            actions=np.zeros(num_envs, np.int64),
            seen=np.zeros((len(PARTS), num_envs), np.int64),
            masks=np.zeros((num_envs, len(ACTIONS)), np.int8),
            rewards=np.zeros(num_envs),
        )
        self._all = np.ones(num_envs, np.bool_)
        self._step = BoundCall(
            step_episodes, shoe, game, new_workspace(rules), learner_lookup(situations), self._episodes, self._results
        )

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deal new rounds, or only where `options["reset_mask"]` is true. One seed stands for seed, seed + 1, …"""
        episodes, chosen = self._episodes, np.array((options or {}).get("reset_mask", self._all))
        if chosen.shape != self._all.shape or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if not (self._has_shoes or chosen.all()):
            raise gymnasium.error.ResetNeeded("The first reset must be of all environments.")
        for env, own_seed in enumerate(self._seeds(seed)):
            if chosen[env] and (own_seed is not None or not self._has_shoes):
                self._order.restart(str(self.np_random.integers(2**63) if own_seed is None else own_seed))
                episodes.shoes_after[env] = self._order.memory
        self._has_shoes = True
        episodes.is_over[chosen], episodes.actions[:] = True, np.where(chosen, STAND, NO_ACTION)
        self._step()
        return self._observations(), self._info(chosen, dealt=chosen.copy())

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        if not self._has_shoes:
            raise gymnasium.error.ResetNeeded("Call reset() to deal the first rounds.")
        episodes, actions = self._episodes, np.asarray(actions)
        if actions.shape != self._all.shape:
            raise ValueError(f"Give {self.num_envs} actions, one for each environment, not the shape {actions.shape}.")
        if actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= len(ACTIONS):
            raise ValueError(NOT_AN_ACTION)
        episodes.actions[:], dealt = actions, episodes.is_over.copy()
        self._step()
        info = self._info(self._all.copy(), dealt)
        return self._observations(), episodes.rewards.copy(), episodes.is_over.copy(), ~self._all, info

    def _seeds(self, seed: Any) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if np.ndim(seed) == 0:
            super().reset(seed=(first := operator.index(seed)))
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise ValueError(f"Give one seed, or one for each of the {self.num_envs} environments.")
        return [None if each is None else operator.index(each) for each in seed]

    def _observations(self) -> Observations:
        return dict(zip(self._parts, self._episodes.seen.copy(), strict=False))

    def _info(self, stepped: Flags, dealt: Flags) -> dict[str, Any]:
        """As in all vector environments, the key with an underscore says which environments have a value."""
        info: dict[str, Any] = {"action_mask": self._episodes.masks.copy(), "_action_mask": stepped}
        if self._is_counting:
            info["count_before_the_bet"], info["_count_before_the_bet"] = self._results.counts.astype(np.int64), dealt
        return info
