import random

import pytest

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.exposure import ExposureRules
from tables.engine.variants.freebet import FreeBetRules
from tables.engine.variants.spanish21 import Spanish21Rules
from tables.odds.analysis import analyse
from tables.odds.strategy import Strategy
from tables.simulator.exact import house_edges
from tables.simulator.plan import Plan
from tables.simulator.runner import Simulation, simulate
from tables.simulator.strategies import basic
from tests.tables.simulator.test_one_truth import random_chart


def test_the_chart_is_a_little_short_of_the_best_play():
    rules = BlackjackRules()
    assert 0.002 < house_edges(rules, [basic(rules)])[0] - analyse(rules).house_edge < 0.004


@pytest.mark.parametrize(
    ("rules_type", "given"),
    [
        (BlackjackRules, {"hole_card": False, "early_surrender": "ten", "charlie": 5, "split_by": "rank"}),
        (Spanish21Rules, {"max_hands": 2}),
        (FreeBetRules, {"max_hands": 3}),
        (ExposureRules, {"max_hands": 1}),
    ],
)
def test_the_compiled_loop_comes_to_the_exact_edge_of_any_chart(rules_type, given):
    rules = rules_type(seats=1, decks=1, penetration=0, **given)
    chart = random_chart(random.Random(1))
    tally = simulate(Simulation(rules, chart, 2_000_000, seed=1, plan=Plan()).compiled(), cores=1)
    assert tally.house_edge == pytest.approx(house_edges(rules, [Strategy(chart)])[0], abs=3 * tally.standard_error)
