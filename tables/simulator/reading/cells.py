"""Builds a chart from rows of cells, whichever kind of file they came from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from blackjack_api.values.scalars import quote
from tables.odds.strategy import Chart
from tables.simulator.plan import Row
from tables.simulator.reading.notation import CARDS, ROWS, describe, errors_at, letters_named, plain

_NO_SPLIT = "N"  # in a pair's row: play it as its total
_YES, _NO = re.compile("y|yes|true"), re.compile("n|no|false|(no|don.?t|do not)[ _]?split")
# Defaults for the rows that printed charts often leave out.
_OBVIOUS = {
    **{("hard", str(total)): "H" for total in range(4, 8)},
    **{("hard", str(total)): "S" for total in range(18, 22)},
    ("soft", "12"): "H",
    ("soft", "20"): "S",
    ("soft", "21"): "S",
}


class ChartLine(NamedTuple):
    place: str  # the prefix of its error messages, such as "Line 3, "
    rows: list[Row]
    cells: list[tuple[str, str]]  # (dealer's card, cell text); a jack, a queen and a king all come as "T"
    is_surrender: bool = False  # it only marks where to surrender, and another row says what to do otherwise


def is_yes_or_no(cell: str) -> bool:
    return bool(_YES.fullmatch(plain(cell)) or _NO.fullmatch(plain(cell)))


def surrenders(cell: str, *, is_titled: bool = True) -> bool | None:
    """Return whether a cell of a surrender table says to surrender, or None if invalid. `Y` needs `is_titled`."""
    if (letters_named(cell) or "").startswith("R") or (is_titled and _YES.fullmatch(plain(cell))):
        return True
    return False if plain(cell) in ("", "-") or _NO.fullmatch(plain(cell)) else None


def _moves(cell: str, row: Row, double_after_split: bool) -> str:
    """Convert a cell to the letters of a `Chart`: moves to try in turn, ending with one that is always legal."""
    word = plain(cell)
    if not word:
        raise ValueError("The cell is empty.")
    if word == "y/n":
        word = "y" if double_after_split else "n"
    if row[0] == "pairs" and _NO.fullmatch(word):
        return _NO_SPLIT
    if not (moves := "P" if _YES.fullmatch(word) else letters_named(word)):
        raise ValueError(f'"{quote(cell)}" is no move. Write H, S, D, P or R, or several to try in turn, as DS.')
    if "P" in moves and row[0] != "pairs":
        raise ValueError("Only a pair's row can say to split.")
    return moves if moves[-1] in "HS" else moves + "H"


def _surrender_mark(cell: str) -> str:
    if (is_marked := surrenders(cell)) is None:
        raise ValueError(f'"{quote(cell)}" has no place among surrenders. Write R or Y, or else N or nothing.')
    return "R" * is_marked


def _read_row(line: ChartLine, row: Row, double_after_split: bool) -> dict[str, str]:
    by_card: dict[str, str] = {}
    left_out = [(card, "") for card in CARDS if card not in dict(line.cells)]
    for card, cell in line.cells + left_out:
        with errors_at(f"{line.place}{describe(row)} against {card}"):
            moves = _surrender_mark(cell) if line.is_surrender else _moves(cell, row, double_after_split)
            if by_card.setdefault(card, moves) != moves:
                raise ValueError("It is given twice, with different moves. A ten and the faces count as one card.")
    return {card: by_card[card] for card in CARDS}


def build_chart(lines: Iterable[ChartLine], double_after_split: bool) -> Chart:
    given: dict[Row, dict[str, str]] = {}
    surrender_marks: dict[Row, dict[str, str]] = {}
    for line in lines:
        for row in line.rows:
            cells = _read_row(line, row, double_after_split)
            if (surrender_marks if line.is_surrender else given).setdefault(row, cells) != cells:
                raise ValueError(f"{line.place}{describe(row)}: It was given before, with other moves.")
    given = {row: dict.fromkeys(CARDS, move) for row, move in _OBVIOUS.items()} | given
    if missing := [describe((kind, name)) for kind in ROWS for name in ROWS[kind] if (kind, name) not in given]:
        raise ValueError(f"The chart has no row for {', '.join(missing)}.")
    chart: Chart = {kind: {} for kind in ROWS}
    for kind, names in ROWS.items():  # pairs come last, so that an unsplit pair copies its total's finished cell
        for name in names:
            cells = chart[kind][name] = dict(given[kind, name])
            for card in CARDS:
                if cells[card] == _NO_SPLIT:
                    total = chart["soft"]["12"] if name == "A" else chart["hard"][str(2 * CARDS.index(name) + 4)]
                    cells[card] = total[card]
                if surrender_marks.get((kind, name), {}).get(card):
                    cells[card] = "R" + cells[card].replace("R", "")
    return chart
