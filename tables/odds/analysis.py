"""The house edge, strategy charts and move values for a set of rules, cached. Importing this loads NumPy."""

from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from tables.engine.cards import VALUE, Written, in_any_suit, parse_cards, parse_hand
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.charts import draw_charts
from tables.odds.dealer import HOUSE, PLAYER, Shown, dealer_showing
from tables.odds.draws import ACE, CARD, Counts, next_card, without
from tables.odds.figures import Figures
from tables.odds.hands import hand_number
from tables.odds.matchup import Matchup
from tables.odds.questions import check_hand, has_move
from tables.odds.rule_arrays import RuleArrays
from tables.odds.rules import RULE_SETS_KEPT, OddsRules, cards_shown
from tables.odds.side_bets import side_bet_edges
from tables.odds.strategy import COLUMNS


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
        self.dealer = {  # [up card][total, "bust" or "natural"] -> its chance, before any peek
            label: dealer_showing((up,), rules.dealer).outcomes(without(np.array(rules.shoe), CARD[up]))
            for label, up in COLUMNS.items()
        }

    @property
    def figures(self) -> Figures:
        side_bets = {name: round(edge, 4) for name, edge in self.side_bets.items()}
        dealer = {up: {end: round(chance, 6) for end, chance in ends.items()} for up, ends in self.dealer.items()}
        return Figures(round(self.house_edge, 4), self.chart, self.charts, side_bets, dealer)


def showing_chance(shown: Shown, shoe: Counts) -> float:
    """Return the chance that the dealer shows these cards."""
    chance = float(len(set(shown)))  # two unlike cards come in either order
    for card in shown:
        chance, shoe = chance * next_card(shoe)[card], without(shoe, CARD[card])
    return chance


_cached_analysis = lru_cache(RULE_SETS_KEPT)(Analysis)


def analyse(rules: BlackjackRules, without: Written = ()) -> Analysis:
    """Return the analysis of these rules. `without` lists cards that have left the shoe."""
    return _cached_analysis(OddsRules.of(rules, without))


def move_values(
    rules: BlackjackRules,
    cards: Written,
    up_card: Written,
    *,
    without: Written = (),
    split_hands: int = 1,
    analysis: Analysis | None = None,
    hole_card: str | None = None,
    doubled: bool = False,
    free: bool = False,
) -> dict[str, float]:
    """Return each allowed move's average win, in opening bets, given that any peek found no natural.

    `split_hands` is how many hands the box holds. Above one, the first of `cards` is the one that was split.
    `hole_card` counts only where it lies face up. A `free` hand holds only the house's money.
    `without` lists the other cards that have left the shoe. The value for bare ranks is the average over their suits.
    """
    written, dealer = parse_hand(cards), parse_hand(up_card) + parse_hand(hole_card or ())
    if split_hands < 1:
        raise ValueError("split_hands counts this hand too, so it is at least 1.")
    if gone := parse_cards(without):
        check_hand(rules, written, dealer[: cards_shown(rules)], gone)
    hand = in_any_suit(written)
    if not has_move(rules, hand) or (doubled and not rules.rescues()):
        raise ValueError(f"The hand [{' '.join(written)}] has no move to make.")
    analysis = analysis or analyse(rules, gone)
    if free and not analysis.arrays.rules.free_splits:
        raise ValueError("These rules have no free hands.")
    if not dealer:
        raise ValueError("Give the dealer's up card.")
    if len(shown := in_any_suit(dealer[: cards_shown(rules)])) < cards_shown(rules):
        raise ValueError("Both of the dealer's cards are on show, so give hole_card too.")
    held = [VALUE[card] - 1 for card in hand]
    number, matchup = hand_number(held), analysis.matchups[tuple(sorted(VALUE[card] - 1 for card in shown))]
    if doubled:
        return {"stand": 2 * matchup.values(number)["stand"], "surrender": -1.0}
    pair = None if rules.forbids_split(hand, 1) else held[0]
    values = matchup.values(number, pair, split_hands, split_hands > 1 and held[0] == ACE, HOUSE if free else PLAYER)
    if "hit" in values and hand == written:
        values["hit"] += matchup.gain_by_suits(hand)
    return values


def insurance_value(rules: BlackjackRules, cards: Written, analysis: Analysis | None = None) -> float:
    """Return what insuring one box wins on average, in opening bets: it costs a half and pays two to one.

    `cards` are all that the seat holds.
    """
    held = [VALUE[card] - 1 for card in in_any_suit(parse_hand(cards))]
    natural = (analysis or analyse(rules)).matchups[ACE,].natural(held)
    return natural - (1 - natural) / 2
