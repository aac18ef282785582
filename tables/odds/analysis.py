"""The house edge, strategy charts and move values for a set of rules, cached. Importing this loads NumPy."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from tables.engine.cards import VALUE, is_two_card_21, parse_card
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.charts import draw_charts
from tables.odds.dealer import HOUSE, PLAYER, Shown
from tables.odds.draws import ACE, CARD, Counts, next_card, without
from tables.odds.figures import Figures
from tables.odds.hands import BUST, hand_number
from tables.odds.matchup import Matchup
from tables.odds.rule_arrays import RuleArrays
from tables.odds.rules import RULE_SETS_KEPT, OddsRules
from tables.odds.side_bets import side_bet_edges


class Analysis:
    """The odds for a player who makes the best move for the exact cards held. It is shared, so do not change it."""

    def __init__(self, rules: OddsRules) -> None:
        np.empty(30 << 20, np.uint8)  # freeing this raises glibc's mmap threshold, which avoids many page faults
        self.arrays = RuleArrays(rules)
        showings = combinations_with_replacement(range(10), rules.cards_shown)
        chances = {shown: showing_chance(shown, np.array(rules.shoe)) for shown in showings}
        self.matchups = {shown: Matchup(self.arrays, shown) for shown in chances}
        rounds = [each.average_round() for each in self.matchups.values()]
        won, wagered = np.array(list(chances.values())) @ np.array(rounds)
        self.house_edge = float(-100 * won)  # percent of the opening bet
        self.expected_hold = float(self.house_edge / wagered)  # percent of all wagers, doubles and splits included
        self.chart, self.charts = draw_charts(self.matchups, chances)
        self.side_bets = side_bet_edges(*rules.side_bets) if rules.side_bets else {}  # the house edge of each

    @property
    def figures(self) -> Figures:
        side_bets = {name: round(edge, 4) for name, edge in self.side_bets.items()}
        return Figures(round(self.house_edge, 4), self.chart, self.charts, side_bets)


def showing_chance(shown: Shown, shoe: Counts) -> float:
    """Return the chance that the dealer shows these cards."""
    chance = float(len(set(shown)))  # two unlike cards come in either order
    for card in shown:
        chance, shoe = chance * next_card(shoe)[card], without(shoe, CARD[card])
    return chance


_cached_analysis = lru_cache(RULE_SETS_KEPT)(Analysis)


def analyse(rules: BlackjackRules, without: Sequence[str] = ()) -> Analysis:
    """Return the analysis of these rules. `without` lists cards that have left the shoe."""
    return _cached_analysis(OddsRules.of(rules, map(parse_card, without)))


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
    """Return each allowed move's average win, in opening bets, given that any peek found no natural.

    `split_hands` is how many hands the box holds. Above one, the first of `cards` is the one that was split.
    `hole_card` counts only where it lies face up. A `free` hand holds only the house's money.
    """
    cards = [parse_card(card) for card in cards]
    if split_hands < 1:
        raise ValueError("split_hands counts this hand too, so it is at least 1.")
    analysis = analysis or analyse(rules)
    arrays, held = analysis.arrays, [VALUE[card] - 1 for card in cards]
    hand = hand_number(held)
    # A face-down hand gets a turn even on 21, so that its total stays secret.
    has_turn = hand != BUST and (arrays.awaits_move[hand] or (rules.face_down and not arrays.wins_outright[hand]))
    if len(held) < 2 or is_two_card_21(cards) or not has_turn or (doubled and not arrays.rules.rescues):
        raise ValueError(f"The hand [{' '.join(cards)}] has no move to make.")
    if free and not arrays.rules.free_splits:
        raise ValueError("These rules have no free hands.")
    shown = [parse_card(card) for card in (up_card, hole_card)[: arrays.rules.cards_shown] if card]
    if len(shown) < arrays.rules.cards_shown:
        raise ValueError("Both of the dealer's cards are on show, so give hole_card too.")
    matchup = analysis.matchups[tuple(sorted(VALUE[card] - 1 for card in shown))]
    if doubled:
        return {"stand": 2 * matchup.values(hand)["stand"], "surrender": -1.0}
    pair = None if rules.forbids_split(cards, 1) else held[0]
    values = matchup.values(hand, pair, split_hands, split_hands > 1 and held[0] == ACE, HOUSE if free else PLAYER)
    if "hit" in values:
        values["hit"] += matchup.gain_by_suits(cards)
    return values


def insurance_value(rules: BlackjackRules, cards: Sequence[str], analysis: Analysis | None = None) -> float:
    """Return what insuring one box wins on average, in opening bets: it costs a half and pays two to one.

    `cards` are all that the seat holds.
    """
    natural = (analysis or analyse(rules)).matchups[ACE,].natural([VALUE[card] - 1 for card in cards])
    return natural - (1 - natural) / 2
