"""The edge, the charts and the value of every move under a set of rules, kept once known. This loads NumPy."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from tables.engine.cards import VALUE, is_two_card_21, parse_card
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.against import Against
from tables.odds.charts import draw_charts
from tables.odds.dealer import FREE, OWN, Shown
from tables.odds.figures import Figures
from tables.odds.hands import ACE, BUST, CARD, Counts, index_of, next_card, without
from tables.odds.layout import Layout
from tables.odds.rules import RULE_SETS_KEPT, OddsRules
from tables.odds.side_bets import side_bet_edges


class Analysis:
    """For the best play of the cards held. Callers share it, so they must not change it."""

    def __init__(self, rules: OddsRules) -> None:
        np.empty(30 << 20, np.uint8)  # once it has freed so much, glibc keeps its pages; that spares most page faults
        self.layout = Layout(rules)
        showings = combinations_with_replacement(range(10), rules.cards_shown)
        chances = {shown: _chance_of(shown, np.array(rules.shoe)) for shown in showings}
        self.against = {shown: Against(self.layout, shown) for shown in chances}
        rounds = [each.average_round() for each in self.against.values()]
        won, wagered = np.array(list(chances.values())) @ np.array(rounds)
        self.house_edge = float(-100 * won)  # percent of the opening bet
        self.expected_hold = float(self.house_edge / wagered)  # percent of all wagers, doubles and splits included
        self.chart, self.charts = draw_charts(self.against, chances)
        self.side_bets = side_bet_edges(*rules.side_bets) if rules.side_bets else {}  # the house edge of each

    @property
    def figures(self) -> Figures:
        side_bets = {name: round(edge, 4) for name, edge in self.side_bets.items()}
        return Figures(round(self.house_edge, 4), self.chart, self.charts, side_bets)


def _chance_of(shown: Shown, shoe: Counts) -> float:
    chance = float(len(set(shown)))  # two unlike cards come in either order
    for card in shown:
        chance, shoe = chance * next_card(shoe)[card], without(shoe, CARD[card])
    return chance


_analysis_of = lru_cache(RULE_SETS_KEPT)(Analysis)


def analyse(rules: BlackjackRules, without: Sequence[str] = ()) -> Analysis:
    """`without` are cards that have left the shoe."""
    return _analysis_of(OddsRules.of(rules, map(parse_card, without)))


def move_values(
    rules: BlackjackRules,
    cards: Sequence[str],
    up_card: str,
    *,
    split_hands: int = 1,
    analysis: Analysis | None = None,
    hole_card: str | None = None,
    doubled: bool = False,
    free: bool = False,
) -> dict[str, float]:
    """What each move that the rules allow wins on average, per unit of the opening bet, once any peek is past.

    `split_hands` is how many hands the box holds. Above one, the first of `cards` is the one that was split.
    `hole_card` counts only where it lies face up. A `free` hand holds only the house's money.
    """
    cards = [parse_card(card) for card in cards]
    if split_hands < 1:
        raise ValueError("split_hands counts this hand too, so it is at least 1.")
    analysis = analysis or analyse(rules)
    layout, held = analysis.layout, [VALUE[card] - 1 for card in cards]
    hand = index_of(held)
    # A face-down hand is asked even on 21.
    is_asked = hand != BUST and (layout.decides[hand] or (rules.face_down and not layout.wins_outright[hand]))
    if len(held) < 2 or is_two_card_21(cards) or not is_asked or (doubled and not layout.rules.rescues):
        raise ValueError(f"The hand [{' '.join(cards)}] has no move to make.")
    if free and not layout.rules.free_splits:
        raise ValueError("These rules have no free hands.")
    shown = [parse_card(card) for card in (up_card, hole_card)[: layout.rules.cards_shown] if card]
    if len(shown) < layout.rules.cards_shown:
        raise ValueError("Both of the dealer's cards are on show, so give hole_card too.")
    against = analysis.against[tuple(sorted(VALUE[card] - 1 for card in shown))]
    if doubled:
        return {"stand": 2 * against.values(hand)["stand"], "surrender": -1.0}
    pair = None if rules.forbids_split(cards, 1) else held[0]
    values = against.values(hand, pair, split_hands, split_hands > 1 and held[0] == ACE, FREE if free else OWN)
    if "hit" in values:
        values["hit"] += against.gain_by_suits(cards)
    return values


def insurance_value(rules: BlackjackRules, cards: Sequence[str], analysis: Analysis | None = None) -> float:
    """What insuring one box wins on average, per unit of the opening bet: it costs a half and pays two to one.

    `cards` are all that the seat holds.
    """
    natural = (analysis or analyse(rules)).against[ACE,].natural([VALUE[card] - 1 for card in cards])
    return natural - (1 - natural) / 2
