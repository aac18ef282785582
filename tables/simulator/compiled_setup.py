"""Sets up the arguments of the compiled loop."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from math import ceil
from typing import Any, cast

import numpy as np

from tables.engine.cards import DECK
from tables.engine.shoe import cards_for_a_round
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.rules import MAX_HAND_SIZE
from tables.simulator.compiled import SHOE_STATE, CompiledShoe, Game, Workspace, next_card
from tables.simulator.counts import is_balanced
from tables.simulator.lookups.dealer import VALUE_INDEX, dealer_hands
from tables.simulator.lookups.hands import hand_lookup
from tables.simulator.lookups.moves import MoveLookup
from tables.simulator.lookups.side_bets import side_bet_lookup
from tables.simulator.lookups.situations import Situations
from tables.simulator.native import BoundCall
from tables.simulator.plan import Plan


class CompiledOrder:
    """The cards of a shoe and the generator that shuffles them. The engine can read it as a sequence."""

    def __init__(self, rules: BlackjackRules, seed: str) -> None:
        self._unshuffled = np.tile(np.array([DECK.index(card) for card in rules.deck()], np.uint16), rules.decks)
        # The state and the cards share one array, so that a single copy saves or restores the shoe.
        self.memory = np.zeros(SHOE_STATE.itemsize // 2 + len(self._unshuffled), np.uint16)
        state, self.cards = np.split(self.memory, [SHOE_STATE.itemsize // 2])
        self.state: Any = state.view(SHOE_STATE)[0]
        self.restart(seed)

    def restart(self, seed: str) -> None:
        self.cards[:] = self._unshuffled
        self.state["random"] = int.from_bytes(blake2b(seed.encode(), digest_size=8).digest())
        self.state["position"] = len(self.cards)  # past the cut card, so the first round starts a new shoe

    def shuffled(self) -> Sequence[str]:
        self.state["position"] = 0
        return cast("Sequence[str]", self)

    @cached_property
    def _shuffle_one_card(self) -> BoundCall:
        return BoundCall(next_card, self.state, self.cards)

    def __getitem__(self, position: int) -> str:
        while self.state["position"] <= position:
            self._shuffle_one_card()
        return DECK[int(self.cards[position])]


def new_game(situations: Situations, moves: MoveLookup, plan: Plan) -> Game:
    rules = situations.rules
    dealer, dealer_examples = dealer_hands(rules)
    return Game(
        hands=hand_lookup(situations),
        dealer=dealer,
        moves=moves,
        side_bets=side_bet_lookup(rules, dealer, dealer_examples),
        sides_from=plan.bets_sides_from,
        seats=rules.seats,
        boxes=rules.boxes,
        has_hole_card=rules.hole_card,
        is_face_down=rules.face_down,
    )


def new_shoe(rules: BlackjackRules, plan: Plan, order: CompiledOrder) -> CompiledShoe:
    spots = rules.seats * rules.boxes
    is_hidden = np.zeros((spots * rules.max_hands + 1) * MAX_HAND_SIZE, np.bool_)
    is_hidden[2 * spots + 1] = rules.hole_card and rules.hides_hole_card()
    too_few_cards_from = len(order.cards) - cards_for_a_round(Blackjack(), rules, rules.seats) + 1
    return CompiledShoe(
        state=order.state,
        cards=order.cards,
        on_table=np.zeros(len(is_hidden), np.uint16),
        is_hidden=is_hidden,
        copies=np.bincount(order.cards, minlength=len(DECK)),
        to_skip=np.zeros(len(DECK), np.int32),
        tags=np.array([2 * tag for tag in plan.tags or [0] * 10], np.int32)[VALUE_INDEX],
        start_count=2 * plan.start_count,
        is_balanced=bool(plan.tags) and is_balanced(plan.tags, rules.deck()),
        burn=rules.cards_burnt(),
        cut=min(ceil(round(rules.penetration * len(order.cards), 6)), too_few_cards_from),
    )


def new_workspace(rules: BlackjackRules) -> Workspace:
    spots = rules.seats * rules.boxes
    return Workspace(
        opening=np.zeros(spots, np.uint16),
        insured=np.zeros(rules.seats, np.bool_),
        waiting=np.zeros((rules.max_hands, 2), np.uint16),
        finished=np.zeros((spots * rules.max_hands, 3), np.uint16),
    )
