"""The compiled loop and the engine are dealt the same shoes, and every round must end alike."""

import random
from dataclasses import replace

import numpy as np
import pytest

from blackjack_api.values.errors import ServiceError
from tables.engine import shoe
from tables.engine.rules import change_rules, rule_fields
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Strategy
from tables.simulator.counts import COUNTS
from tables.simulator.fast_table import FastTable
from tables.simulator.plan import ANY_COUNT, BET, INSURANCE_ROW, IndexPlay, Plan
from tables.simulator.table import ChartTable
from tests.tables.engine import overridden_rules

RELATIVES = [variant.rules_type for variant in VARIANTS.values() if isinstance(variant, Blackjack)]
OVERRIDDEN = [each for each in BlackjackRules.__subclasses__() if each.__module__ == overridden_rules.__name__]
CARDS = "23456789TA"
ROWS = {"hard": range(4, 22), "soft": range(12, 22), "pairs": CARDS}


def random_rules(chance, rules_type, **given):
    choices = {
        "decks": [1, 1, 2, 6],
        "penetration": [0, 0.5, 0.9, 0.9],
        "seats": [1, 2, 3, 7],
        "boxes": [1, 1, 2, 3],
        "burn": [0, 1, 5],
        "max_hands": [1, 2, 4, 8],
        "charlie": [None, None, 5, 6],
        "side_bets": [[], [], chance.sample(sorted(SIDE_BETS), 1)],
    }
    for field in rule_fields(rules_type).values():
        if field.kind in ("boolean", "choice"):
            choices[field.name] = field.choices or [False, True]
    while True:
        changes = {name: chance.choice(values) for name, values in choices.items()}
        try:
            return change_rules(rules_type(), changes | rules_type().fixed() | given)
        except ServiceError:
            continue


def random_chart(chance):
    """It makes every move in places where no sane chart would, and splits often."""

    def cell(kind):
        first = chance.choice(["P", "P", "P", "RP", ""]) if kind == "pairs" else ""
        return first + chance.choice(["H", "H", "H", "S", "S", "DH", "DS", "RH", "RS"])

    return {kind: {str(row): {card: cell(kind) for card in CARDS} for row in rows} for kind, rows in ROWS.items()}


def random_plan(chance):
    def strategy():
        names = chance.sample(["doubled", "free", "hole_T", "hole_5", "cards_3", "cards_5"], 3)
        return Strategy(random_chart(chance), {name: random_chart(chance) for name in names})

    def play(row, card, move):
        return IndexPlay(row, card, move, chance.randint(-4, 4), chance.random() < 0.5, chance.choice(moves))

    rows = [(kind, str(row)) for kind, rows in ROWS.items() for row in rows]
    moves = ["hit", "stand", "double", "split", "surrender"]
    plays = [play(chance.choice(rows), chance.choice(CARDS), chance.choice(moves)) for _ in range(25)]
    return Plan(
        strategies=tuple(strategy() for _ in range(chance.randint(1, 2))),
        tags=chance.choice(list(COUNTS.values())),
        indices=(*plays, play(INSURANCE_ROW, "A", "take")),
        ramp=((1, 2), (3, 7)),
        plays_from=chance.choice([ANY_COUNT, -2]),
        side_stake=BET // 2,
        side_from=chance.choice([ANY_COUNT, 0]),
    )


def assert_rounds_end_alike(rules, plan, hands):
    rounds, fast = hands // (rules.seats * rules.boxes), FastTable(rules, {}, plan)
    engine = ChartTable(rules, {}, "", plan=plan, shoes=fast.shoes("seed"))
    paid = [engine.play_round() for _ in range(rounds)]
    ours = fast.play("seed", rounds)
    for found, expected in zip(ours, engine.results(), strict=True):
        np.testing.assert_array_equal(found, expected, err_msg=str(rules))
    units = [plan.units_at(count) or 1 for count in ours.counts]
    assert (ours.box_nets.sum(axis=1) * units + ours.side_nets.sum(axis=0) * plan.side_stake).T.tolist() == paid


@pytest.mark.parametrize("rules_type", [*RELATIVES, *[BlackjackRules] * 4, *OVERRIDDEN])
def test_random_rules_and_plans(rules_type, request):
    chance = random.Random(request.node.name)
    assert_rounds_end_alike(random_rules(chance, rules_type), random_plan(chance), 1500)


@pytest.mark.parametrize(
    "given",
    [
        {"side_bets": list(SIDE_BETS), "hole_card": False, "insurance": True, "seats": 1, "boxes": 1},
        {"face_down": True, "insurance": True, "decks": 1, "seats": 3, "boxes": 2, "penetration": 0.9},
        {"decks": 1, "seats": 7, "boxes": 3, "burn": 1},  # a round needs more cards than the shoe has
    ],
)
def test_the_corners(given):
    chance = random.Random(1)
    assert_rounds_end_alike(random_rules(chance, BlackjackRules, **given), random_plan(chance), 3000)


@pytest.mark.parametrize(
    "given",
    [
        {"face_down": False, "hole_card": True, "seats": 13, "boxes": 1, "burn": 0},
        {"face_down": True, "hole_card": True, "seats": 6, "boxes": 2, "burn": 5},
        {"face_down": True, "hole_card": False, "seats": 13, "boxes": 1, "burn": 1},  # all may be turned up in play
        {"face_down": True, "hole_card": True, "seats": 25, "boxes": 1, "burn": 0},  # the deal reaches the reserve
        {"face_down": False, "hole_card": True, "seats": 22, "boxes": 1, "burn": 1},  # and here only the hole card
    ],
)
def test_a_shoe_keeps_its_last_cards_back_while_one_is_hidden(given, monkeypatch):
    reserves, take_over = [], shoe._take_over_in_mid_round
    monkeypatch.setattr(
        shoe, "_take_over_in_mid_round", lambda game, reserve: (reserves.append(reserve), take_over(game, reserve))
    )
    chance = random.Random(3)
    rules = random_rules(chance, BlackjackRules, decks=1, penetration=0.9, insurance=True, max_hands=4, **given)
    assert_rounds_end_alike(rules, replace(random_plan(chance), tags=COUNTS["zen"]), 1500)
    assert reserves.count(shoe.RESERVE) >= 5, "the test must reach the case"


def test_two_queens_of_hearts_wait_for_the_dealers_second_card():
    class FewCards(BlackjackRules, frozen=True):
        def deck(self):
            return ("QH", "QH", "QH", "AS", "6D", "KC") * 4

    chance = random.Random(2)
    rules = random_rules(chance, FewCards, side_bets=["lucky_ladies"], hole_card=False, seats=1, boxes=1, decks=1)
    assert_rounds_end_alike(rules, Plan(strategies=random_plan(chance).strategies), 500)
