from collections import Counter

import pytest

from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse, move_values
from tables.odds.strategy import MOVES, Strategy
from tests.tables.odds.every_deal import edge_and_hold
from tests.tables.odds.reference import VARIANT_EDGES

SPANISH, FREE_BET, EXPOSURE = (VARIANT_EDGES[name][0] for name in ("Spanish 21", "Free Bet", "Double Exposure"))
CHARLIE = BlackjackRules(charlie=5, max_hands=1)


@pytest.mark.parametrize("name", VARIANT_EDGES)
def test_the_edge_is_the_published_one(name):
    rules, edge, margin = VARIANT_EDGES[name]
    assert analyse(rules).house_edge == pytest.approx(edge, abs=margin)


def test_early_surrender_is_worth_what_is_published():
    tables = (BlackjackRules(hole_card=False, max_hands=2, early_surrender=kind) for kind in ("none", "any", "ten"))
    none, *others = (analyse(rules).house_edge for rules in tables)
    assert [none - edge for edge in others] == pytest.approx([0.63, 0.24], abs=0.02)


@pytest.mark.parametrize(
    ("variant", "changes", "shoe"),
    [
        ("spanish21", {"max_hands": 2}, {"KS": 5, "4S": 5, "7H": 4}),
        ("spanish21", {"max_hands": 1}, {"KS": 3, "6S": 2, "7S": 3, "7H": 2, "8S": 2}),
        ("freebet", {"max_hands": 3}, {"KS": 7, "6S": 4, "5S": 3}),
        ("exposure", {"max_hands": 3, "split_by": "rank"}, {"KS": 6, "QS": 4, "AS": 1, "6S": 3}),
        ("blackjack", {"max_hands": 1, "hole_card": False, "early_surrender": "ten"}, {"KS": 6, "AS": 2, "6S": 4}),
    ],
)
def test_the_edge_and_hold_are_what_the_engine_pays_over_every_deal_of_a_small_shoe(variant, changes, shoe):
    rules = VARIANTS[variant].rules_type(decks=8, **changes)
    analysis = analyse(rules, list((Counter(rules.deck() * 8) - Counter(shoe)).elements()))
    paid = edge_and_hold(VARIANTS[variant], rules, shoe, analysis)
    assert (analysis.house_edge, analysis.expected_hold) == pytest.approx(paid, abs=1e-9)


@pytest.mark.parametrize(
    ("rules", "cards", "dealer", "about", "move"),
    [
        (SPANISH, "6S 5H", "8D", {}, "double"),
        (SPANISH, "2S 2H 3D 4C", "8D", {}, "hit"),
        (SPANISH, "AS AH AD AC 2S 2H 9S", "8D", {}, "hit"),
        (SPANISH, "6S 5H 4D", "9D", {"doubled": True}, "surrender"),
        (SPANISH, "6S 5H 4D", "7D", {"doubled": True}, "stand"),
        (CHARLIE, "KS 5H", "5D", {}, "stand"),
        (CHARLIE, "2S 3H 4D 6C", "5D", {}, "hit"),
        (FREE_BET, "9S 8H", "8D", {}, "stand"),
        (FREE_BET, "9S 8H", "8D", {"free": True}, "hit"),
        (EXPOSURE, "KS 9H", "KD QD", {}, "hit"),
        (EXPOSURE, "KS QH", "KD 6D", {}, "split"),
        (EXPOSURE, "KS QH", "6D KD", {}, "split"),
    ],
)
def test_the_charts_and_the_values_know_more_than_a_total(rules, cards, dealer, about, move):
    analysis, cards, dealer = analyse(rules), cards.split(), dealer.split()
    values = move_values(rules, cards, dealer[0], hole_card=dealer[-1], split_hands=1 + ("free" in about), **about)
    chosen = Strategy(analysis.chart, analysis.charts).choose(cards, dealer, values, **about)
    assert (chosen, max(values, key=values.get)) == (move, move)


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        (SPANISH, "cards_2 cards_3 cards_4 cards_5 cards_6 doubled"),
        (CHARLIE, "cards_2 cards_3 cards_4"),
        (FREE_BET, "free"),
        (EXPOSURE, " ".join(f"hole_{card}" for card in "23456789TA")),
    ],
)
def test_each_further_chart_has_the_form_of_the_first(rules, names):
    def places(chart):
        return [(kind, row, column) for kind in chart for row in chart[kind] for column in chart[kind][row]]

    analysis = analyse(rules)
    assert list(analysis.charts) == names.split()
    for chart in analysis.charts.values():
        assert places(chart) == places(analysis.chart)
        cells = {chart[kind][row][column] for kind, row, column in places(chart)}
        assert all(cell[-1] in "HS" and set(cell) <= set(MOVES) for cell in cells)


def test_suits_count_where_a_bonus_is_one_card_away():
    mixed, hearts, spades = (move_values(SPANISH, cards.split(), "6D")["hit"] for cards in ("6S 8H", "6H 8H", "6S 8S"))
    seven_of_the_suit = 6 / 285
    assert (hearts - mixed, spades - mixed) == pytest.approx((0.5 * seven_of_the_suit, 1.5 * seven_of_the_suit))


@pytest.mark.parametrize(
    ("rules", "about", "reason"),
    [(EXPOSURE, {}, "give hole_card"), (SPANISH, {"free": True}, "no free"), (FREE_BET, {"doubled": True}, "no move")],
)
def test_a_question_that_does_not_fit_the_rules_is_refused(rules, about, reason):
    with pytest.raises(ValueError, match=reason):
        move_values(rules, ["2S", "3S", "4S"], "6D", **about)
