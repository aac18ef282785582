"""Rules that are written in Python are read as the API reads them, and stored rules are left as they are."""

import pickle

import msgspec
import numpy as np
import pytest

from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.freebet import FreeBetRules

EVERY_CLASS = pytest.mark.parametrize("rules_type", [variant.rules_type for variant in VARIANTS.values()])


@EVERY_CLASS
@pytest.mark.parametrize(
    "given", [{"decks": 0}, {"decks": True}, {"seats": 2.5}, {"penetration": 75}, {"min_bet": 501}]
)
def test_every_variant_names_the_faulty_rule(rules_type, given):
    with pytest.raises(ValueError, match=f"^rules.{next(iter(given))}: "):
        rules_type(**given)


@pytest.mark.parametrize(
    ("rules_type", "given", "message"),
    [
        (BlackjackRules, {"surrender": False}, "surrender: Choose one of: none, late"),
        (BlackjackRules, {"dealer_hits_soft_17": "never"}, "Give true or false"),
        (BlackjackRules, {"surrender": "late", "hole_card": False}, "needs hole_card"),
        (FreeBetRules, {"charlie": 5}, "does not let a table change charlie"),
    ],
)
def test_rules_that_the_api_refuses_give_no_figure(rules_type, given, message):
    with pytest.raises(ValueError, match=message):
        rules_type(**given)


def test_numpy_numbers_are_numbers():
    rules = BlackjackRules(decks=np.int64(2), penetration=np.float32(0.6), insurance=np.True_)
    assert msgspec.json.encode(rules) == msgspec.json.encode(BlackjackRules(decks=2, penetration=0.6, insurance=True))


@EVERY_CLASS
def test_stored_rules_open_whatever_the_limits_are_now(rules_type):
    rules = msgspec.json.decode(b'{"seats": 60, "min_bet": "900.00"}', type=rules_type)
    assert (rules.seats, rules.min_bet) == (60, "900.00")
    assert pickle.loads(pickle.dumps(rules)) == rules
