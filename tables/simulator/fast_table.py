"""Sets up the arrays for the compiled loop, and runs it. Importing this loads Numba."""

from collections.abc import Sequence
from hashlib import blake2b
from math import ceil
from typing import Any, cast

import numpy as np

from tables.engine.cards import DECK
from tables.engine.shoe import cards_for_a_round
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.rules import MAX_HAND_SIZE
from tables.odds.strategy import Chart
from tables.simulator import compiled
from tables.simulator.counts import is_balanced
from tables.simulator.lookups.dealer import VALUE_INDEX, dealer_hands
from tables.simulator.lookups.hands import hand_lookup
from tables.simulator.lookups.moves import move_lookup
from tables.simulator.lookups.side_bets import side_bet_lookup
from tables.simulator.lookups.situations import Situations
from tables.simulator.plan import Plan
from tables.simulator.results import Results
from tables.simulator.shoes import SeededShoes


class _CompiledOrder:
    """The cards of a shoe and the generator that shuffles them. The engine can read it as a sequence."""

    def __init__(self, rules: BlackjackRules, seed: str) -> None:
        self.cards = np.tile(np.array([DECK.index(card) for card in rules.deck()], np.uint16), rules.decks)
        self.state: Any = np.zeros(1, compiled.SHOE_STATE)[0]
        self.state["random"] = int.from_bytes(blake2b(seed.encode(), digest_size=8).digest())

    def shuffled(self) -> Sequence[str]:
        self.state["position"] = 0
        return cast("Sequence[str]", self)

    def __getitem__(self, position: int) -> str:
        compiled.shuffle_up_to(self.state, self.cards, position)
        return DECK[int(self.cards[position])]


class FastTable:
    """Builds the lookups for some rules and a plan once. Any number of threads may then call `play` at once."""

    def __init__(self, rules: BlackjackRules, chart: Chart, plan: Plan) -> None:
        self._rules, self._plan = rules, plan
        situations, (dealer, dealer_examples) = Situations(rules), dealer_hands(rules)
        self._game = compiled.Game(
            hands=hand_lookup(situations),
            dealer=dealer,
            moves=move_lookup(situations, plan.for_seats(rules.seats, chart), plan),
            side_bets=side_bet_lookup(rules, dealer, dealer_examples),
            sides_from=plan.bets_sides_from,
            seats=rules.seats,
            boxes=rules.boxes,
            has_hole_card=rules.hole_card,
            is_face_down=rules.face_down,
        )
        self.play("", 0)  # compiles the loop now, so that the time is not counted as play

    def play(self, seed: str, rounds: int) -> Results:
        rules, plan, order = self._rules, self._plan, _CompiledOrder(self._rules, seed)
        spots = rules.seats * rules.boxes
        is_hidden = np.zeros((spots * rules.max_hands + 1) * MAX_HAND_SIZE, np.bool_)
        is_hidden[2 * spots + 1] = rules.hole_card and rules.hides_hole_card()
        too_few_cards_from = len(order.cards) - cards_for_a_round(Blackjack(), rules, rules.seats) + 1
        shoe = compiled.CompiledShoe(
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
        workspace = compiled.Workspace(
            opening=np.zeros(spots, np.uint16),
            insured=np.zeros(rules.seats, np.bool_),
            waiting=np.zeros((rules.max_hands, 2), np.uint16),
            finished=np.zeros((spots * rules.max_hands, 3), np.uint16),
        )
        results = Results.blank(rounds, rules.seats, rules.boxes, len(rules.side_bets))
        compiled.play_rounds(shoe, self._game, workspace, results)
        return results

    def shoes(self, seed: str) -> SeededShoes:
        """Return the shoes that `play` deals with this seed, in a form that the engine can use."""
        return SeededShoes(self._rules, seed, _CompiledOrder(self._rules, seed))
