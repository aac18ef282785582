"""Computes what each decision of a round cost, by the same values as the advice. Amounts are unrounded cents."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from blackjack_api.core.history_compression import unpack
from tables.engine.cards import count
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.decisions import Option, Position, insurance_option, move_options
from tables.odds.lookup import has_odds
from tables.odds.strategy import LABELS
from tables.stats.services.replay import DECLINE, TAKE, Decision, Replay

if TYPE_CHECKING:
    from tables.odds.analysis import Analysis

_TIE = 1e-9  # as a share of the bet: two moves this close in value are equally good


class Graded(NamedTuple):
    decision: Decision
    up_card: str
    best: str
    cost: float
    could_split: bool

    @property
    def cell(self) -> tuple[str, str, str]:
        """The decision's place on the strategy chart: the table, the row and the column."""
        cards, column = self.decision.cards, LABELS[self.up_card]
        if self.decision.played in (TAKE, DECLINE):
            return "insurance", "", column
        if self.could_split:
            return "pairs", LABELS[cards[0]], column
        total, soft = count(cards)
        return "soft" if soft else "hard", str(total), column


@lru_cache(maxsize=256)
def rules_with_odds(variant: str, rules_json: str) -> BlackjackRules | None:
    """Decode a round's stored rules. Returns None if the odds calculator does not know the game."""
    rules: Any = msgspec.json.decode(unpack(rules_json), type=VARIANTS[variant].rules_type)
    return rules if has_odds(rules) else None


def expected_net(analysis: "Analysis", replay: Replay, seat: int) -> float:
    """Return what a seat expects to win with best play: minus the house edge on every box and side bet."""
    on_boxes = analysis.house_edge * replay.bets[seat] * len(set(replay.boxes[seat]))
    return -(on_boxes + sum(analysis.side_bets[name] * bet for name, bet in replay.side_bets[seat])) / 100


def grade(replay: Replay, decision: Decision, rules: BlackjackRules, analysis: "Analysis") -> Graded:
    bet, played, funds = replay.bets[decision.seat], decision.played, decision.funds
    if played in (TAKE, DECLINE):
        options = {DECLINE: Option(0, 0, 0, 0), TAKE: insurance_option(rules, analysis, decision.insured, bet, funds)}
    else:
        about_hand = decision.hands_held, decision.doubled, decision.free
        position = Position(decision.cards, replay.dealt_to_dealer, bet, funds, *about_hand)
        options = move_options(rules, analysis, position)
    best = max(options, key=lambda move: options[move].value)
    if (loss := options[best].value - options[played].value_for(decision.paid)) < _TIE:
        best, loss = played, 0
    return Graded(decision, replay.dealt_to_dealer[0], best, loss * bet, "split" in options)
