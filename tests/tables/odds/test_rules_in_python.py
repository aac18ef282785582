"""The calculator takes rules and cards as the API does."""

import pytest

from tables.engine.rules import change_rules
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse, move_values


def test_values_that_the_api_takes_give_its_result():
    given = {"decks": "6", "dealer_hits_soft_17": "no", "surrender": "LATE", "side_bets": ["buster"], "min_bet": 5}
    assert BlackjackRules(**given) == change_rules(BlackjackRules(), given)
    assert analyse(BlackjackRules(decks="6", dealer_hits_soft_17="no")).figures.house_edge == 0.4029


def test_cards_are_read_as_the_api_reads_them():
    rules = BlackjackRules()
    assert move_values(rules, ["8s", "10d"], "10H") == move_values(rules, ["8S", "TD"], "TH")
    assert analyse(BlackjackRules(max_hands=1), ["10h"]) is analyse(BlackjackRules(max_hands=1), ["TH"])
    with pytest.raises(ValueError, match="1 is no card"):
        move_values(rules, ["8", "1"], "T")
