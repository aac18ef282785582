"""Builds strategy charts: the best move by the player's total (the row) and the dealer's up card (the column).

Many hands share a total, so each cell averages over them, weighted by how often they occur.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial

import numpy as np

from tables.odds import strategy
from tables.odds.dealer import HOUSE, PLAYER, Shown
from tables.odds.draws import Draws, Flags, Floats
from tables.odds.hands import BUST, COUNTS, DEALT, SIZE, SOFT, TOTAL, orders_reaching
from tables.odds.matchup import Matchup
from tables.odds.strategy import COLUMNS, MOVES, Chart

_LETTERS = {move: letter for letter, move in MOVES.items()}
_MOVES = ("stand", "hit", "double", "split", "surrender")  # of two that are worth the same, the earlier is played
_ANY_HAND = Draws(COUNTS)

_ROW = TOTAL + 22 * SOFT
_PAIRS = 44  # their rows follow those of the totals
_ROWS = {
    "hard": {str(total): total for total in range(4, 22)},
    "soft": {str(total): 22 + total for total in range(12, 22)},
    "pairs": {label: _PAIRS + card for label, card in COLUMNS.items()},
}
_TWO_CARDS, _ANY_SIZE = SIZE == 2, SIZE >= 2

# [row, move] -> its value, or minus infinity where it is not allowed. The last entry is the gain of hitting over
# standing. It is separate because hands of any size make that choice, while only some may double or surrender.
Column = Floats


def draw_charts(matchups: Mapping[Shown, Matchup], chances: Mapping[Shown, float]) -> tuple[Chart, dict[str, Chart]]:
    """Return the main chart, and the further ones that these rules need."""
    arrays, charts = next(iter(matchups.values())).arrays, {}

    def by_up_card(weigh: Callable[[Matchup], Column]) -> Chart:
        columns = {shown: weigh(each) for shown, each in matchups.items()}
        if arrays.rules.cards_shown == 1:
            return _chart(lambda up: _cells(columns[up,]))
        # Two unlike cards come in either order, and only one of those has this card up.
        share = {shown: chances[shown] / len(set(shown)) + 1e-12 for shown in columns}
        return _chart(lambda up: _cells(np.sum([share[it] * columns[it] for it in columns if up in it], axis=0)))

    default = cache(partial(_weigh, payer=PLAYER, first=_TWO_CARDS, later=_ANY_SIZE))
    chart = by_up_card(default)
    for size in (sizes := arrays.sizes_that_differ):
        hands = size <= SIZE if size == sizes[-1] else size == SIZE
        charts[strategy.BY_SIZE.format(size)] = by_up_card(partial(_weigh, payer=PLAYER, first=hands, later=hands))
    if arrays.rules.cards_shown == 2:
        cells = {shown: _cells(default(each)) for shown, each in matchups.items()}
        for label, hole in COLUMNS.items():
            charts[strategy.BY_HOLE_CARD.format(label)] = _chart(partial(_with_hole_card, cells, hole))
    if arrays.rules.rescues:
        charts[strategy.DOUBLED] = by_up_card(_weigh_rescue)
    if arrays.rules.free_splits:
        charts[strategy.FREE] = by_up_card(partial(_weigh, payer=HOUSE, first=_TWO_CARDS, later=_ANY_SIZE))
    return chart, charts


def _with_hole_card(cells: Mapping[Shown, list[str]], hole: int, up: int) -> list[str]:
    return cells[min(up, hole), max(up, hole)]


def _chart(cells_against: Callable[[int], list[str]]) -> Chart:
    columns = {label: cells_against(up) for label, up in COLUMNS.items()}
    return {
        kind: {name: {label: cells[row] for label, cells in columns.items()} for name, row in rows.items()}
        for kind, rows in _ROWS.items()
    }


def _frequencies(matchup: Matchup, hits: Flags) -> Floats:
    starts = np.bincount(DEALT.ravel(), minlength=BUST).astype(np.float64)
    # A pair has its own row. It counts in a total's row only where nothing else makes that total.
    if matchup.splits:
        starts[DEALT.diagonal()] = 1e-9
    orders = orders_reaching(starts, hits) + 1e-15  # so that a hand which the best play avoids has a cell too
    frequency: Floats = orders * _ANY_HAND.chances(matchup.shoe[None])[0] * matchup.arrays.awaits_move
    return frequency


def _by_row(weights: Floats) -> Floats:
    return np.bincount(_ROW, weights, _PAIRS + 10).astype(np.float64, copy=False)


def _rows_containing(hands: Flags) -> Flags:
    return _by_row(hands.astype(np.float64)) > 0


def _weigh(matchup: Matchup, payer: int, first: Flags, later: Flags) -> Column:
    """Value one column. The `first` hands rank the moves, and the `later` ones choose between hit and stand."""
    after_split = payer == HOUSE  # only a free split makes a hand that holds none of the player's money
    moves, may_double = matchup.move_values[payer, after_split], matchup.arrays.may_double[int(after_split)]
    frequency = _frequencies(matchup, moves.hits)
    column = np.full((_PAIRS + 10, len(_MOVES) + 1), -np.inf)
    for move, values, hands in (
        ("stand", moves.stand, first),
        ("hit", moves.hit, first),
        ("double", moves.double, first & may_double),
        ("surrender", -matchup.past_peek / 2, first & _TWO_CARDS & (matchup.surrenders and not after_split)),
    ):
        weights = frequency * hands / np.maximum(matchup.past_peek, 1e-30)
        column[:, _MOVES.index(move)] = np.where(_rows_containing(hands), _by_row(weights * values), -np.inf)
    # Where no hand of this size has the row's total, fall back on hands of any size.
    gains = frequency * (moves.hit - moves.stand)
    column[:, -1] = np.where(_rows_containing(later), _by_row(gains * later), _by_row(gains * _ANY_SIZE))
    for card in range(10):
        hands_held = min(1 + after_split, max(matchup.arrays.rules.max_hands - 1, 1))
        worth = matchup.values(DEALT[card, card], card, hands_held, payer=payer)
        column[_PAIRS + card] = [*(worth.get(move, -np.inf) for move in _MOVES), worth["hit"] - worth["stand"]]
    return column


def _weigh_rescue(matchup: Matchup) -> Column:
    moves = matchup.move_values[PLAYER, False]
    # Weigh the hands as if every two-card hand drew, since a double takes a card whatever the best play is.
    frequency = _frequencies(matchup, matchup.arrays.awaits_move & (moves.hits | _TWO_CARDS))
    column = np.full((_PAIRS + 10, len(_MOVES) + 1), -np.inf)
    column[:, _MOVES.index("stand")] = _by_row(frequency * 2 * moves.stand)
    column[:, _MOVES.index("surrender")] = _by_row(frequency * -matchup.past_peek)
    column[_PAIRS:] = column[_ROW[DEALT.diagonal()]]
    return column


def _cells(column: Column) -> list[str]:
    cells = []
    for *values, hit_gains in column.tolist():
        ranked = sorted(range(len(_MOVES)), key=values.__getitem__, reverse=True)
        better = ranked[: min(ranked.index(_MOVES.index(move)) for move in ("stand", "hit"))]
        cells.append("".join(_LETTERS[_MOVES[each]] for each in better) + ("H" if hit_gains > 0 else "S"))
    return cells
