"""The service's own engine as a Gymnasium environment. Importing this registers it as `CasinoBlackjack-v0`."""

import operator
from itertools import product
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import parse_choice
from tables.engine import betting, commands, rounds
from tables.engine.cards import VALUE
from tables.engine.cards import count as hand_total
from tables.engine.rules import change_rules
from tables.engine.shoe import replace_shoe_if_due
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.state import SeatBet
from tables.engine.variant import Move
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.simulator.counts import COUNTS
from tables.simulator.observations import ACTIONS, FARTHEST_COUNT, NOT_AN_ACTION, SIZES, STAND
from tables.simulator.plan import BET, Plan
from tables.simulator.table import STAKE, ChartTable

Observation = dict[str, np.int64]

# Built once, since making a NumPy value costs more than most of a step's work.
_INT64 = {number: np.int64(number) for number in range(-FARTHEST_COUNT, max(SIZES.values()))}
_MASKS = {legal: np.array(legal, np.int8) for legal in product((False, True), repeat=len(ACTIONS))}

_ONLY_STAND = tuple(name == "stand" for name in ACTIONS)
_INSURE_OR_NOT = tuple(name in ("stand", INSURANCE) for name in ACTIONS)
_MOVES = [Move(name) for name in ACTIONS]
_SPLIT = ACTIONS.index("split")


class BlackjackEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is one round for one seat. The reward of its last step is the net win, in opening bets.

    The shoe lasts from round to round. A round that ends at the deal still takes one step, in which only `stand` is
    legal. `stand` also declines insurance, and takes the place of any action that is not legal.
    """

    def __init__(
        self,
        variant: str = DEFAULT_VARIANT,
        count: str | None = None,
        *,
        render_mode: str | None = None,
        **rules: object,
    ) -> None:
        if render_mode is not None:
            # Stable-Baselines3 first asks for "rgb_array", and on a TypeError asks again without it.
            raise TypeError("The environment draws nothing, so render_mode must be None.")
        against_the_house = [name for name, game in VARIANTS.items() if not game.player_deals]
        try:
            self.rules = change_rules(VARIANTS[parse_choice(variant, against_the_house)].rules_type(seats=1), rules)
        except ServiceError as error:
            raise ValueError(error.detail) from None
        if self.rules.seats != 1:
            raise ValueError("The environment has one seat. For more hands in a round, use boxes.")
        self.plan = Plan(tags=COUNTS[parse_choice(count, list(COUNTS))] if count else ())
        parts = {name: spaces.Discrete(size) for name, size in SIZES.items()}
        if count:
            parts["count"] = spaces.Discrete(2 * FARTHEST_COUNT + 1, start=-FARTHEST_COUNT)
        self.observation_space = spaces.Dict(dict(parts))  # type: ignore[assignment]
        self.action_space = spaces.Discrete(len(ACTIONS))
        self._bet = SeatBet(BET, self.rules.boxes)
        self._table: ChartTable | None = None
        self._is_over = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is not None or self._table is None:
            super().reset(seed=None if seed is None else operator.index(seed))  # Gymnasium refuses NumPy's integers
            self._table = ChartTable(self.rules, {}, str(self.np_random.integers(2**63)), plan=self.plan)
            self._game, self._counter = self._table.game, self._table.counter
            self._seat = self._game.state.seats[0]
        while self._game.state.awaited:  # a round that was left unfinished
            self._game.variant.play_for(self._game, self._seat)
        replace_shoe_if_due(self._game)
        before = {"count_before_the_bet": self._counter.before_the_bet()} if self._counter else {}
        self._seat.stake, self._is_over = STAKE, False
        betting.place_checked_bet(self._game, self._seat, self._bet)
        rounds.begin_round(self._game)
        self._legal = self._find_legal()
        return self._observe(), {"action_mask": _MASKS[self._legal].copy(), **before}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() to deal the next.")
        try:
            number = operator.index(action)
        except TypeError:
            raise ValueError(NOT_AN_ACTION) from None
        if not 0 <= number < len(ACTIONS):
            raise ValueError(NOT_AN_ACTION)
        state, move = self._game.state, _MOVES[number if self._legal[number] else STAND]
        if state.awaited:
            move = Move(INSURANCE, take=move.action == INSURANCE) if state.phase == INSURANCE else move
            commands.play_checked_move(self._game, self._seat, move)
        self._is_over, self._legal = not state.awaited, self._find_legal()
        reward = (self._seat.stake - STAKE) / BET if self._is_over else 0.0
        return self._observe(), reward, self._is_over, False, {"action_mask": _MASKS[self._legal].copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return `info["action_mask"]` under the name that sb3-contrib looks for."""
        return np.array(self._legal)

    def _find_legal(self) -> tuple[bool, ...]:
        """Ask only the rules, since the seat can pay for any move."""
        state, seat, forbids = self._game.state, self._seat, self._game.variant.forbids
        if not state.awaited:
            return _ONLY_STAND
        if state.phase == INSURANCE:
            return _INSURE_OR_NOT
        return tuple([not forbids(state, seat, name) for name in ACTIONS])

    def _observe(self) -> Observation:
        state = self._game.state
        hand, dealer = self._seat.hands[state.hand_index], state.dealer_hand.cards
        total, soft = hand_total(hand.cards)
        seen = {
            "total": _INT64[total],
            "soft": _INT64[soft],
            "cards": _INT64[min(len(hand.cards), SIZES["cards"] - 1)],
            "pair": _INT64[VALUE[hand.cards[0]] if self._legal[_SPLIT] else 0],
            "up_card": _INT64[VALUE[dealer[0]]],
            "hole_card": _INT64[0 if self.rules.hides_hole_card() else VALUE[dealer[1]]],
            "split": _INT64[hand.from_split],
            "doubled": _INT64[hand.doubled],
            "free": _INT64[not hand.bet],
            "insurance": _INT64[state.phase == INSURANCE],
        }
        if self._counter:
            seen["count"] = _INT64[max(-FARTHEST_COUNT, min(self._counter.seen_from(self._seat), FARTHEST_COUNT))]
        return seen


def make_vector(num_envs: int, **options: Any) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """Return the compiled environments for `gymnasium.make_vec`, or without Numba so many of the engine's."""
    if num_envs < 1:
        raise ValueError("num_envs must be at least 1.")
    try:
        from tables.simulator.vector_environment import BlackjackVectorEnv

        single = BlackjackEnv(**options)
        return BlackjackVectorEnv(num_envs, single.rules, single.plan, single.observation_space)
    except ImportError:
        return gymnasium.vector.SyncVectorEnv([lambda: BlackjackEnv(**options)] * num_envs)


gymnasium.register(
    "CasinoBlackjack-v0",
    entry_point=f"{__name__}:{BlackjackEnv.__name__}",
    vector_entry_point=f"{__name__}:{make_vector.__name__}",
)
