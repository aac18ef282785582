"""The move that each seat makes in each situation."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Strategy
from tables.simulator.lookups.dealer import VALUE_INDEX
from tables.simulator.lookups.situations import ONE_OF_EACH, Cards, Situations
from tables.simulator.plan import COUNT_LIMIT, IndexPlay, Plan, move_at

# The two that take a card come first. From BY_COUNT up, a code names a row of `by_count`.
HIT, DOUBLE, STAND, SPLIT, SURRENDER, BY_COUNT = range(6)
_CODES = {"hit": HIT, "double": DOUBLE, "stand": STAND, "split": SPLIT, "surrender": SURRENDER}
FURTHEST_COUNT = COUNT_LIMIT + 1  # all counts beyond it play as it does
_COUNTS = range(-FURTHEST_COUNT, FURTHEST_COUNT + 1)


class MoveLookup(NamedTuple):
    strategy_of: NDArray[np.uint8]  # by seat
    view_of: NDArray[np.uint8]  # what the players see, by the dealer's first and second card
    move: NDArray[np.uint16]  # by strategy, view and situation
    by_count: NDArray[np.uint8]  # by row, and by count from the lowest
    insures: NDArray[np.bool_]  # by count from the lowest
    insures_against: NDArray[np.bool_]  # by the dealer's first card


def dealer_views(rules: BlackjackRules) -> list[Cards]:
    """List every card, or pair of cards, that the dealer may have on show."""
    return list(product(ONE_OF_EACH, repeat=1 if rules.hides_hole_card() or not rules.hole_card else 2))


def move_lookup(situations: Situations, seats: Sequence[Strategy], plan: Plan) -> MoveLookup:
    rules, views = situations.rules, dealer_views(situations.rules)
    strategies = [each for seat, each in enumerate(seats) if each not in seats[:seat]]
    rows: dict[tuple[str, tuple[IndexPlay, ...]], int] = {}

    def code(strategy: Strategy, number: int, view: Cards, legal: set[str]) -> int:
        hand, cards = situations.all[number], situations.examples[number]
        move = strategy.choose(cards, view, legal, doubled=hand.doubled, free=not hand.own)
        is_indexed = plan.indices and not hand.doubled
        if is_indexed and (plays := plan.departures(move, cards, view[0], legal, strategy.chart)):
            return BY_COUNT + rows.setdefault((move, tuple(plays)), len(rows))
        return _CODES[move]

    moves = np.full((len(strategies), len(views), len(situations.all)), STAND, np.uint16)
    for number, hand in enumerate(situations.all):
        if hand.status == "asked":
            legal = [situations.legal_moves(number, against_ace=each) for each in (False, True)]
            moves[:, :, number] = [
                [code(strategy, number, view, legal[VALUE[view[0]] == 1]) for view in views] for strategy in strategies
            ]
    by_count = [[_CODES[move_at(count, plays, move)] for count in _COUNTS] for move, plays in rows]
    insures = np.array([plan.insures_at(count) for count in _COUNTS])
    first, second = np.meshgrid(VALUE_INDEX, VALUE_INDEX, indexing="ij")
    return MoveLookup(
        strategy_of=np.array([strategies.index(each) for each in seats], np.uint8),
        view_of=first if len(views[0]) == 1 else first * len(ONE_OF_EACH) + second,
        move=moves,
        by_count=np.array(by_count, np.uint8).reshape(len(rows), len(_COUNTS)),
        insures=insures,
        insures_against=(VALUE_INDEX == 0) & rules.insurance & insures.any(),
    )
