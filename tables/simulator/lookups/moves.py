"""Precomputes arrays for the compiled loop: the move that each seat's strategy makes in each situation."""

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

# Codes up to DOUBLE take a card. The code BY_COUNT + n means that the move depends on the count: see `by_count[n]`.
HIT, DOUBLE, STAND, SPLIT, SURRENDER, BY_COUNT = range(6)
_CODES = {"hit": HIT, "double": DOUBLE, "stand": STAND, "split": SPLIT, "surrender": SURRENDER}
FURTHEST_COUNT = COUNT_LIMIT + 1  # counts are clamped to plus or minus this, which is past every threshold
_COUNTS = range(-FURTHEST_COUNT, FURTHEST_COUNT + 1)


class MoveLookup(NamedTuple):
    strategy_index: NDArray[np.uint8]  # [seat] -> index of its strategy
    showing_index: NDArray[np.uint8]  # [dealer's first card, second card] -> index in `dealer_showings`
    move: NDArray[np.uint16]  # [strategy, dealer's showing, situation] -> move code
    by_count: NDArray[np.uint8]  # [move code - BY_COUNT, count + FURTHEST_COUNT] -> the code of the move to make
    insures: NDArray[np.bool_]  # [count + FURTHEST_COUNT] -> whether the players take insurance
    insures_against: NDArray[np.bool_]  # [dealer's first card] -> whether they take it at any count


def dealer_showings(rules: BlackjackRules) -> list[Cards]:
    """List every card, or pair of cards, that the dealer may have on show."""
    return list(product(ONE_OF_EACH, repeat=1 if rules.hides_hole_card() or not rules.hole_card else 2))


def move_lookup(situations: Situations, seats: Sequence[Strategy], plan: Plan) -> MoveLookup:
    rules, showings = situations.rules, dealer_showings(situations.rules)
    strategies = [each for seat, each in enumerate(seats) if each not in seats[:seat]]
    count_rows: dict[tuple[str, tuple[IndexPlay, ...]], int] = {}

    def code(strategy: Strategy, number: int, shown: Cards, legal: set[str]) -> int:
        hand, cards = situations.all[number], situations.examples[number]
        move = strategy.choose(cards, shown, legal, doubled=hand.doubled, free=not hand.player_stake)
        uses_index_plays = plan.indices and not hand.doubled
        if uses_index_plays and (plays := plan.departures(move, cards, shown, legal, strategy)):
            return BY_COUNT + count_rows.setdefault((move, tuple(plays)), len(count_rows))
        return _CODES[move]

    moves = np.full((len(strategies), len(showings), len(situations.all)), STAND, np.uint16)
    for number, hand in enumerate(situations.all):
        if hand.status == "awaits_move":
            legal = [situations.legal_moves(number, against_ace=each) for each in (False, True)]
            moves[:, :, number] = [
                [code(each, number, shown, legal[VALUE[shown[0]] == 1]) for shown in showings] for each in strategies
            ]
    by_count = [[_CODES[move_at(count, plays, move)] for count in _COUNTS] for move, plays in count_rows]
    insures = np.array([plan.insures_at(count) for count in _COUNTS])
    first, second = np.meshgrid(VALUE_INDEX, VALUE_INDEX, indexing="ij")
    return MoveLookup(
        strategy_index=np.array([strategies.index(each) for each in seats], np.uint8),
        showing_index=first if len(showings[0]) == 1 else first * len(ONE_OF_EACH) + second,
        move=moves,
        by_count=np.array(by_count, np.uint8).reshape(len(count_rows), len(_COUNTS)),
        insures=insures,
        insures_against=(VALUE_INDEX == 0) & rules.insurance & insures.any(),
    )
