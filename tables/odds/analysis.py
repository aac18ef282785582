"""The edge and the chart of a set of rules, worked out once and kept. Importing this loads NumPy.

The chart knows only totals, so each cell averages the hands that share one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from tables.engine.cards import VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.hands import (
    ACE,
    BUST,
    COUNTS,
    DEALT,
    SIZE,
    SOFT,
    TOTAL,
    Draws,
    Flags,
    Floats,
    index_of,
    next_card,
    orders_reaching,
)
from tables.odds.rules import OddsRules
from tables.odds.strategy import MOVES, Chart
from tables.odds.up_card import UpCard

_LETTERS = {move: letter for letter, move in MOVES.items()}
_CARDS = dict(zip("23456789TA", [*range(1, 10), ACE], strict=True))
_ANY_HAND = Draws(COUNTS)


def draw_chart(up_cards: Sequence[UpCard]) -> Chart:
    chart: Chart = {"hard": {}, "soft": {}, "pairs": {}}
    for column, up in _CARDS.items():
        against = up_cards[up]
        met = _how_often_met(against)
        for kind, lowest, hands in (("hard", 4, ~SOFT), ("soft", 12, SOFT)):
            for total in range(lowest, 22):
                cell = _total_cell(against, hands & (total == TOTAL), met) if total < 21 else _LETTERS["stand"]
                chart[kind].setdefault(str(total), {})[column] = cell
        for row, card in _CARDS.items():
            chart["pairs"].setdefault(row, {})[column] = _cell(against.values(DEALT[card, card], card))
    return chart


def _how_often_met(against: UpCard) -> Floats:
    play = against.play
    starts = np.bincount(DEALT.ravel(), minlength=BUST).astype(np.float64)
    # A pair has its own row. It counts in a total's row only where nothing else makes that total.
    if against.splits:
        starts[DEALT.diagonal()] = 1e-9
    met: Floats = orders_reaching(starts, play.hits) * _ANY_HAND.chances(play.shoe[None])[0] * play.decides
    return met


def _total_cell(against: UpCard, hands: Flags, met: Floats) -> str:
    # Only two cards may double or surrender, while hands of any size choose between hitting and standing.
    sums: dict[str, float] = defaultdict(float)
    for hand in np.flatnonzero(hands & (SIZE == 2)):
        for move, value in against.values(int(hand)).items():
            sums[move] += met[hand] * value
    hits = met[hands] @ (against.play.hit - against.play.stand)[hands] > 0
    return _cell(sums)[:-1] + _LETTERS["hit" if hits else "stand"]


def _cell(values: Mapping[str, float]) -> str:
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    last = min(ranked.index("hit"), ranked.index("stand"))
    return "".join(_LETTERS[move] for move in ranked[: last + 1])


RULE_SETS_KEPT = 32  # under two megabytes each


class Analysis:
    """For a fresh shoe and the best play of the cards held. Callers share it, so they must not change it."""

    def __init__(self, rules: OddsRules) -> None:
        self.up_cards = [UpCard(rules, up) for up in range(10)]
        won, wagered = next_card(np.array(rules.shoe)) @ np.array([up.average_round() for up in self.up_cards])
        self.house_edge = float(-100 * won)  # percent of the opening bet
        self.expected_hold = float(self.house_edge / wagered)  # percent of all wagers, doubles and splits included
        self.chart = draw_chart(self.up_cards)


class _Slot:
    """Those who ask for the same rules wait for one computation, and hold up nobody else."""

    def __init__(self, rules: OddsRules) -> None:
        self._rules, self._lock = rules, Lock()
        self._analysis: Analysis | None = None

    def analysis(self) -> Analysis:
        with self._lock:
            self._analysis = self._analysis or Analysis(self._rules)
            return self._analysis


_slot_for = lru_cache(RULE_SETS_KEPT)(_Slot)
_slots_lock = Lock()


def analyse(rules: BlackjackRules) -> Analysis:
    with _slots_lock:
        slot = _slot_for(OddsRules.of(rules))
    return slot.analysis()


def move_values(rules: BlackjackRules, cards: Sequence[str], up_card: str, *, split_hands: int = 1) -> dict[str, float]:
    """What each move that the rules allow wins on average, per unit of the opening bet, once any peek is past.

    `split_hands` is how many hands the seat holds. Above one, the first of `cards` is the one that was split.
    """
    against = analyse(rules).up_cards[VALUE[up_card] - 1]
    held = [VALUE[card] - 1 for card in cards]
    hand = index_of(held)
    if len(held) < 2 or hand == BUST or not against.play.decides[hand]:
        raise ValueError(f"The hand [{' '.join(cards)}] has no move to make.")
    is_pair = not rules.forbids_split(cards, 1)
    return against.values(hand, held[0] if is_pair else None, split_hands, split_hands > 1 and held[0] == ACE)


def insurance_value(rules: BlackjackRules, cards: Sequence[str]) -> float:
    """What insurance wins on average, per unit of the opening bet: it costs a half and pays two to one."""
    natural = analyse(rules).up_cards[ACE].natural(index_of(VALUE[card] - 1 for card in cards))
    return natural - (1 - natural) / 2
