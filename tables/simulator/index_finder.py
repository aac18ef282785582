"""Finds index plays, the departures from the chart that pay at some counts, with the exact calculator.

Each move is valued in a few shoes that are typical of low and high counts (see `count_odds`). Weighing those values by
how often each count comes gives a play's best threshold and its worth. Nothing is sampled.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tables.engine.cards import RANK_OF_EACH_VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import Analysis, analyse, showing_chance
from tables.odds.dealer import Shown
from tables.odds.draws import ACE, CARD, TEN, Counts, Draws, Floats, without
from tables.odds.hands import BUST, COUNTS, DEALT, SIZE, orders_reaching
from tables.odds.rules import OddsRules
from tables.odds.strategy import LABELS, MOVES, Strategy
from tables.simulator.count_odds import count_odds, shift_of, typical_shoes
from tables.simulator.plan import INSURANCE_ROW, IndexPlay, Plan, Row, rows_of
from tables.simulator.reading.indices import MAX_PLAYS

STEPS = 100  # of progress
_STEPS_TO_ANALYSE = 70
MIN_GAIN = 0.0001  # units in 100 rounds
# The plays are ranked for a usual bettor: one unit, and one more for each quarter point of advantage, up to twelve.
_UNITS_PER_POINT, _MAX_UNITS = 4, 12
_RAREST_HAND = 1e-7
_CARDS = [rank + "S" for rank in RANK_OF_EACH_VALUE]


class ValuedPlay(NamedTuple):
    play: IndexPlay
    gain: float  # units in 100 rounds


class _Decision(NamedTuple):
    cards: list[str]
    chart_move: str
    # Each legal move's gain over the chart's move, by count. It is zeroed where an earlier play applies.
    gains: dict[str, Floats]


def find_plays(
    rules: BlackjackRules,
    tags: Sequence[float],
    start_count: int = 0,
    on_progress: Callable[[int], None] = lambda steps: None,
) -> list[ValuedPlay]:
    """Return the plays that gain at least `MIN_GAIN`, the most valuable first. Insurance is included even if the rules
    do not offer it.
    """
    analyses, shoes = [], typical_shoes(rules, tags)
    for shoe in shoes:
        analyses.append(Analysis(OddsRules.of(rules)._replace(shoe=tuple(shoe.tolist()), side_bets=None)))
        on_progress(_STEPS_TO_ANALYSE * len(analyses) // len(shoes))
    finder = _Finder(rules, tags, start_count, analyses)
    plays, showings = [*finder.insurance()], analyses[0].matchups
    for done, shown in enumerate(showings, 1):
        plays += finder.plays_against(shown)
        on_progress(_STEPS_TO_ANALYSE + (STEPS - _STEPS_TO_ANALYSE) * done // len(showings))
    return sorted(plays, key=lambda each: -each.gain)[:MAX_PLAYS]


class _Finder:
    def __init__(
        self, rules: BlackjackRules, tags: Sequence[float], start_count: int, analyses: Sequence[Analysis]
    ) -> None:
        self._fresh, self._analyses, self._tags = analyse(rules), analyses, np.array(tags)
        self._strategy = Strategy(self._fresh.chart, self._fresh.charts)
        self._full = np.array(self._fresh.arrays.rules.shoe)
        self._shoes = np.array([each.arrays.rules.shoe for each in analyses])
        self._counts, self._shifts, chances = count_odds(rules, tags, start_count)
        edges = self._at_each_shift(self._shoes, np.array([-each.house_edge for each in analyses]))
        units = np.clip(1 + _UNITS_PER_POINT * (chances @ edges) / chances.sum(axis=1), 1, _MAX_UNITS)
        self._stakes = 100 * units[:, None] * chances  # [count, shift] -> units bet in 100 rounds

    def _at_each_shift(self, unseen: Floats | Counts, values: Floats) -> Floats:
        """Interpolate between values that were found with these cards unseen, one for each analysed shoe."""
        return np.interp(self._shifts, shift_of(unseen, self._full, self._tags), values)

    def insurance(self) -> Iterator[ValuedPlay]:
        if self._fresh.arrays.rules.cards_shown == 1:
            unseen = without(self._shoes, CARD[ACE])
            aces, tens = self._shoes[:, ACE] / self._shoes.sum(axis=1), unseen[:, TEN] / unseen.sum(axis=1)
            gains = self._stakes @ self._at_each_shift(unseen, aces * (tens - (1 - tens) / 2))
            best = self._with_best_threshold(IndexPlay(INSURANCE_ROW, "A", "take", 0), gains)
            yield from [best] * (best.gain >= MIN_GAIN)

    def plays_against(self, shown: Shown) -> Iterator[ValuedPlay]:
        cards = [_CARDS[card] for card in reversed(shown)]
        by_row: defaultdict[Row, list[_Decision]] = defaultdict(list)
        for decision in self._decisions(shown, cards):
            for row in rows_of(decision.cards, decision.gains):
                by_row[row].append(decision)
        for row in sorted(by_row, key=lambda row: row[0] != "pairs"):  # a pair's row comes first, as it does in play
            yield from self._plays_in_row(row, cards, by_row[row])

    def _decisions(self, shown: Shown, dealer_cards: list[str]) -> Iterator[_Decision]:
        """Yield the hands on which a player of the chart has a move to make, apart from those after a split."""
        matchups, options = [each.matchups[shown] for each in self._analyses], {}
        fresh, hits = self._fresh.matchups[shown], np.zeros(BUST, np.bool_)
        chances = Draws(COUNTS).chances(np.array([each.shoe for each in matchups]))
        for hand in np.flatnonzero(
            fresh.arrays.awaits_move & (SIZE >= 2) & (chances.max(axis=0) > _RAREST_HAND**2)
        ).tolist():
            held = np.repeat(range(10), COUNTS[hand]).tolist()
            pair = held[0] if held == held[:1] * 2 else None
            cards = [_CARDS[card] for card in held]
            move = self._strategy.choose(cards, dealer_cards, fresh.values(hand, pair))
            options[hand], hits[hand] = (cards, pair, move), move == "hit"
        chances *= orders_reaching(np.bincount(DEALT.ravel(), minlength=BUST).astype(float), hits)
        chances *= [
            each.past_peek * showing_chance(shown, shoe) for each, shoe in zip(matchups, self._shoes, strict=True)
        ]
        for hand, (cards, pair, chart_move) in options.items():
            if chances[:, hand].max() > _RAREST_HAND:
                unseen = without(self._shoes, COUNTS[hand] + CARD[list(shown)].sum(axis=0))
                values, gains = [each.values(hand, pair) for each in matchups], {}
                frequency = self._at_each_shift(unseen, chances[:, hand])
                for move in values[0]:
                    gain = self._at_each_shift(unseen, np.array([each[move] - each[chart_move] for each in values]))
                    gains[move] = self._stakes @ (frequency * gain)
                yield _Decision(cards, chart_move, gains)

    def _plays_in_row(self, row: Row, dealer_cards: list[str], decisions: list[_Decision]) -> Iterator[ValuedPlay]:
        """Yield the best play, then the best for the hands and counts that it leaves, and so on."""
        up_card, hole_card = [*(LABELS[card] for card in dealer_cards), ""][:2]
        candidates: dict[IndexPlay, list[_Decision]] = {}
        for move in MOVES.values():
            play = IndexPlay(row, up_card, move, 0, next_best=move, hole_card=hole_card)
            if not play.implied_plays(self._strategy):  # otherwise it is the chart's own move
                candidates[play._replace(next_best="")] = [
                    each for each in decisions if self._applies(play, each, dealer_cards)
                ]
        while candidates := {play: hands for play, hands in candidates.items() if hands}:
            gains = {
                play: np.sum([each.gains[play.move] for each in hands], axis=0) for play, hands in candidates.items()
            }
            sides = product(candidates, (False, True))
            found = {
                (play, below): self._with_best_threshold(play._replace(below=below), gains[play])
                for play, below in sides
            }
            (play, _), best = max(found.items(), key=lambda each: each[1].gain)
            if best.gain < MIN_GAIN:
                return
            yield best
            for decision in candidates.pop(play):
                for gain in decision.gains.values():
                    gain[(self._counts < best.play.threshold) == best.play.below] = 0

    def _applies(self, play: IndexPlay, decision: _Decision, dealer_cards: list[str]) -> bool:
        if play.row[0] == "pairs" and "split" not in (play.move, decision.chart_move):
            return False  # the row of the pair's total has this choice
        plan, (cards, chart_move, legal) = Plan(indices=(play,)), decision
        return bool(plan.departures(chart_move, cards, dealer_cards, legal, self._strategy))

    def _with_best_threshold(self, play: IndexPlay, gains: Floats) -> ValuedPlay:
        totals = gains.cumsum() if play.below else gains[::-1].cumsum()[::-1]
        best = int(totals.argmax())
        return ValuedPlay(play._replace(threshold=int(self._counts[best]) + play.below), float(totals[best]))
