"""The basic-strategy chart. It knows only totals, so each cell averages the hands that share one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tables.odds.chart import MOVES, Chart
from tables.odds.draws import ACE, Draws, Flags, Floats
from tables.odds.hands import BUST, COUNTS, DEALT, SIZE, SOFT, TOTAL, orders_reaching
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
