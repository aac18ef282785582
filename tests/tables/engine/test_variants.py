"""What a variant declares, and what it gets without declaring it."""

import pytest

from tables.engine.variant import Move, Variant
from tables.engine.variants import VARIANTS
from tests.support.felt import Felt

# Each rule's default, and then its lowest and highest value or its choices.
SHARED_RULES = {
    "seats": (7, 1, 50),
    "min_bet": ("1.00",),
    "max_bet": ("500.00",),
    "turn_seconds": (10, 1, 3600),
    "bet_seconds": (10, 1, 3600),
    "pause_seconds": (0, 0, 60),
    "idle_rounds": (3, 1, 100),
    "idle_seconds": (300, 1, 86400),
}
BLACKJACK_RULES = {
    "decks": (6, 1, 100),
    "penetration": (0.75, 0, 0.9),
    "dealer_hits_soft_17": (False,),
    "hole_card": (True,),
    "face_down": (False,),
    "blackjack_pays": ("3:2", "3:2", "6:5", "1:1", "2:1"),
    "insurance": (False,),
    "surrender": ("none", "none", "late"),
    "charlie": (None, 5, 8),
    "double_on": ("any", "any", "9-11", "10-11", "none"),
    "double_after_split": (True,),
    "max_hands": (4, 1, 8),
    "split_by": ("value", "value", "rank"),
    "resplit_aces": (False,),
    "hit_split_aces": (False,),
    "advice": (True,),
}
PONTOON_RULES = {"decks": (1, 1, 1), "penetration": (0, 0, 0), "buy_limit": (0.5, 0, 1)}


@pytest.mark.parametrize(("variant", "own_rules"), [("blackjack", BLACKJACK_RULES), ("pontoon", PONTOON_RULES)])
def test_the_rules_have_the_documented_defaults_and_values(variant, own_rules):
    declared = {
        name: (rule.default, *(rule.choices if rule.low is None else (rule.low, rule.high)))
        for name, rule in VARIANTS[variant].rule_fields.items()
    }
    assert declared == SHARED_RULES | own_rules


def test_unless_a_variant_says_otherwise_moves_are_free_and_a_dealer_risks_nothing():
    felt = Felt("KD 9S QD 9H").deal()
    variant, state, seat = felt.variant, felt.state, felt.state.seat(1)
    assert Variant.cost(variant, state, seat, Move("double")) == 0
    assert Variant.amount_limit(variant, state, seat) == 0
    assert Variant.exposure(variant, state.rules, 100_00) == 0


def test_only_insurance_and_a_buy_need_a_field():
    needs = {name: move.needs for variant in VARIANTS.values() for name, move in variant.moves.items() if move.needs}
    assert needs == {"insurance": "take", "buy": "amount"}
