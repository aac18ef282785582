"""The odds of a set of rules, worked out once and kept. Importing this loads NumPy."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from tables.engine.cards import VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.charting import draw_chart
from tables.odds.draws import ACE, fresh_shoe, next_card
from tables.odds.hands import BUST, index_of
from tables.odds.rules import OddsRules
from tables.odds.up_card import UpCard

RULE_SETS_KEPT = 32  # under two megabytes each


class Analysis:
    """For a fresh shoe and the best play of the cards held. Callers share it, so they must not change it."""

    def __init__(self, rules: OddsRules) -> None:
        self.up_cards = [UpCard(rules, up) for up in range(10)]
        won, wagered = next_card(fresh_shoe(rules.decks)) @ np.array([up.average_round() for up in self.up_cards])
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
    is_pair = held == [held[0]] * 2 and (rules.split_by == "value" or cards[0][0] == cards[1][0])
    return against.values(hand, held[0] if is_pair else None, split_hands, split_hands > 1 and held[0] == ACE)


def insurance_value(rules: BlackjackRules, cards: Sequence[str]) -> float:
    """What insurance wins on average, per unit of the opening bet: it costs a half and pays two to one."""
    natural = analyse(rules).up_cards[ACE].natural(index_of(VALUE[card] - 1 for card in cards))
    return natural - (1 - natural) / 2
