"""The service's own engine as a Gymnasium environment. Importing this registers it as `CasinoBlackjack-v0`."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import parse_choice
from tables.engine import betting, commands, legality, rounds
from tables.engine.cards import VALUE
from tables.engine.cards import count as hand_total
from tables.engine.rules import change_rules
from tables.engine.shoe import replace_shoe_if_due
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.state import SeatBet
from tables.engine.variant import Move
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.simulator.counts import COUNTS
from tables.simulator.plan import BET, Plan
from tables.simulator.table import STAKE, ChartTable

ACTIONS = ("stand", "hit", "double", "split", "surrender", INSURANCE)
STAND = ACTIONS.index("stand")
FARTHEST_COUNT = 20  # the observed count is clamped to plus or minus this

_SIZES = {"total": 32, "soft": 2, "cards": 22, "pair": 11, "up_card": 11, "hole_card": 11}
_FLAGS = ("split", "doubled", "free", "insurance")

Observation = dict[str, np.int64]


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
        self._plan = Plan(tags=COUNTS[parse_choice(count, list(COUNTS))] if count else ())
        parts = {name: spaces.Discrete(size) for name, size in (_SIZES | dict.fromkeys(_FLAGS, 2)).items()}
        if count:
            parts["count"] = spaces.Discrete(2 * FARTHEST_COUNT + 1, start=-FARTHEST_COUNT)
        self.observation_space = spaces.Dict(dict(parts))  # type: ignore[assignment]
        self.action_space = spaces.Discrete(len(ACTIONS))
        self._table: ChartTable | None = None
        self._is_over = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=None if seed is None else operator.index(seed))  # Gymnasium refuses NumPy's integers
        if seed is not None or self._table is None:
            self._table = ChartTable(self.rules, {}, str(self.np_random.integers(2**63)), plan=self._plan)
            self._game, self._counter = self._table.game, self._table.counter
            self._seat = self._game.state.seats[0]
        while self._game.state.awaited:  # a round that was left unfinished
            self._game.variant.play_for(self._game, self._seat)
        replace_shoe_if_due(self._game)
        before = {"count_before_the_bet": self._counter.before_the_bet()} if self._counter else {}
        self._seat.stake, self._is_over = STAKE, False
        betting.place_checked_bet(self._game, self._seat, SeatBet(BET, self.rules.boxes))
        rounds.begin_round(self._game)
        return self._observe(), {"action_mask": self._find_mask()} | before

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() to deal the next.")
        if not self.action_space.contains(action):
            raise ValueError(f"An action is a whole number from 0 to {len(ACTIONS) - 1}: {', '.join(ACTIONS)}.")
        state, name = self._game.state, ACTIONS[action if self._mask[action] else STAND]
        if state.awaited:
            move = Move(INSURANCE, take=name == INSURANCE) if state.phase == INSURANCE else Move(name)
            commands.play_checked_move(self._game, self._seat, move)
        self._is_over = not state.awaited
        reward = (self._seat.stake - STAKE) / BET if self._is_over else 0.0
        return self._observe(), reward, self._is_over, False, {"action_mask": self._find_mask()}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return `info["action_mask"]` under the name that sb3-contrib looks for."""
        return self._mask.astype(np.bool_)

    def _find_mask(self) -> NDArray[np.int8]:
        legal = legality.legal_actions(self._game.variant, self._game.state, self._seat)
        self._mask = np.array([name == "stand" or name in legal for name in ACTIONS], np.int8)
        return self._mask.copy()

    def _observe(self) -> Observation:
        state = self._game.state
        hand, (up_card, *others) = self._seat.hands[state.hand_index], state.dealer_hand.cards
        total, soft = hand_total(hand.cards)
        can_split = bool(state.awaited) and not self._game.variant.forbids(state, self._seat, "split")
        seen = {
            "total": total,
            "soft": soft,
            "cards": min(len(hand.cards), _SIZES["cards"] - 1),
            "pair": VALUE[hand.cards[0]] if can_split else 0,
            "up_card": VALUE[up_card],
            "hole_card": 0 if self.rules.hides_hole_card() else VALUE[others[0]],
            "split": hand.from_split,
            "doubled": hand.doubled,
            "free": not hand.bet,
            "insurance": state.phase == INSURANCE,
        }
        if self._counter:
            seen["count"] = max(-FARTHEST_COUNT, min(self._counter.seen_from(self._seat), FARTHEST_COUNT))
        return {name: np.int64(value) for name, value in seen.items()}


gymnasium.register("CasinoBlackjack-v0", f"{__name__}:{BlackjackEnv.__name__}")
