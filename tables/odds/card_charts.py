"""Shortens the strategy charts to what a printed card shows: the usual codes, and no needless row or column."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple

from tables.engine.cards import count, in_any_suit
from tables.odds import strategy
from tables.odds.figures import Figures
from tables.odds.strategy import COLUMNS, MOVES, Chart
from tables.odds.text import chart_title

Rows = list[tuple[str, list[str]]]  # each row's label and codes


class CardChart(NamedTuple):
    title: str
    columns: list[tuple[str, str]]  # each one's label, and a note below it
    sections: dict[str, Rows]  # "Hard", "Soft" and "Pairs"


def short_code(cell: str) -> str:
    """Return a cell as printed charts write it: its best move, and in lower case the next best."""
    code = cell[:2].capitalize()
    return code[0] if code == "Dh" or code[0] == "P" else code


def code_meaning(code: str) -> str:
    first, *otherwise = (MOVES[letter] for letter in ("DH" if code == "D" else code.upper()))
    return f"{first} if allowed, or else {otherwise[0]}" if otherwise else first


def card_charts(figures: Figures, *, has_pairs: bool) -> list[CardChart]:
    """Return the charts that the best play needs. Those by size or by both dealer's cards replace the main one."""
    charts, columns = figures.charts, [(label, "") for label in COLUMNS]
    if strategy.BY_HOLE_CARD.format("A") in charts:
        return [_by_both_cards(charts, has_pairs)]
    found = [
        CardChart(chart_title(name, charts), columns, _sections(charts[name], size, has_pairs and size == 2))
        for size in range(2, 22)
        if (name := strategy.BY_SIZE.format(size)) in charts
    ] or [CardChart("Your hand against the dealer's up card", columns, _sections(figures.chart, 2, has_pairs))]
    if chart := charts.get(strategy.FREE):
        found.append(CardChart(chart_title(strategy.FREE, charts), columns, _sections(chart, 2, has_pairs)))
    if chart := charts.get(strategy.DOUBLED):
        title = f"{chart_title(strategy.DOUBLED, charts)}, where R is a rescue"
        found.append(CardChart(title, columns, _sections(chart, 3, has_pairs=False)))
    return found


def _sections(chart: Chart, size: int, has_pairs: bool) -> dict[str, Rows]:
    """Keep the rows in which a hand of `size` cards has a move to make."""

    def rows(kind: str, names: Sequence[object]) -> Rows:
        return [(str(name), [*map(short_code, chart[kind][str(name)].values())]) for name in names]

    hard, soft = rows("hard", range(min(2 * size, 12), 21)), rows("soft", range(10 + size, 21))
    if size == 2:
        soft[1:] = [(f"A,{int(total) - 11}", codes) for total, codes in soft[1:]]  # "A,A" is the pair's row
    sections = {"Hard": _with_ends_merged(hard), "Soft": soft if size == 2 else _with_ends_merged(soft)}
    if has_pairs:
        sections["Pairs"] = [(f"{card},{card}", codes) for card, codes in rows("pairs", list(COLUMNS))]
    return sections


def _with_ends_merged(rows: Rows) -> Rows:
    """Make one row of the equal ones at the top, and one of those at the bottom."""
    runs = [list(run) for _, run in groupby(rows, key=lambda row: row[1])]
    for end in (0, -1):
        if len(run := runs[end]) > 1:
            runs[end] = [(f"{run[0][0]}\N{EN DASH}{run[-1][0]}", run[0][1])]
    return [row for run in runs for row in run]


def _by_both_cards(charts: Mapping[str, Chart], has_pairs: bool) -> CardChart:
    """Make one chart by the dealer's total. A total has several columns where the cards that make it matter."""

    def cell(cards: Sequence[str], kind: str, row: str) -> str:
        return charts[strategy.BY_HOLE_CARD.format(cards[1])][kind][row][cards[0]]

    kinds = charts[strategy.BY_HOLE_CARD.format("A")]
    rows = [(kind, row) for kind in kinds if has_pairs or kind != "pairs" for row in kinds[kind] if row != "21"]
    alike: dict[tuple[bool, int], dict[tuple[str, ...], list[str]]] = {}
    for cards in map("".join, combinations_with_replacement(reversed(COLUMNS), 2)):
        total, soft = count(in_any_suit(cards))
        if total < 21:
            codes = tuple(short_code(cell(cards, kind, row)) for kind, row in rows)
            alike.setdefault((soft, total), {}).setdefault(codes, []).append(cards)
    columns = {
        same[0]: (same[0] if soft else str(total), " ".join(same) * (len(ways) > 1))
        for (soft, total), ways in sorted(alike.items())
        for same in ways.values()
    }
    chart = {kind: {row: {cards: cell(cards, kind, row) for cards in columns} for row in kinds[kind]} for kind in kinds}
    title = "Your hand against the dealer's total, with the dealer's two cards below it where they matter"
    return CardChart(title, list(columns.values()), _sections(chart, 2, has_pairs))
