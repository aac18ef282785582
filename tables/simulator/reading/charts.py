"""Reads a chart from a file: JSON as `blackjack odds --json` prints it, or a spreadsheet saved as CSV."""

import json
from collections.abc import Iterator

from blackjack_api.values.scalars import quote
from tables.odds.strategy import BY_HOLE_CARD, BY_SIZE, DOUBLED, FREE, Strategy
from tables.simulator.reading.cells import ChartLine, build_chart
from tables.simulator.reading.notation import CARDS, errors_at, kind_named, parse_up_card, plain, read_text, rows_named
from tables.simulator.reading.sheets import sheet_lines

_FURTHER_CHARTS = {DOUBLED, FREE, *map(BY_HOLE_CARD.format, CARDS), *map(BY_SIZE.format, range(2, 22))}
_WRAPPERS = {"chart", "strategy", "basic_strategy", "basicstrategy"}
# These keys say what a chart is for, and hold no move.
_DESCRIPTIONS = {
    *("house_edge", "side_bets", "variant", "rules", "without", "dealer", "removal"),
    *("title", "name", "description", "comment", "note", "notes", "legend", "source", "author", "version", "$schema"),
}
_KEYS = "A chart has the keys hard, soft and pairs, and may have surrender."


def read_strategy(path: str, *, double_after_split: bool = True) -> Strategy:
    """Read a chart file. `double_after_split` is the table's rule, which decides a pair's cell `Y/N`."""
    text = read_text(path)
    if not (text.lstrip().startswith(("{", "[")) or path.lower().endswith(".json")):
        return Strategy(build_chart(sheet_lines(text), double_after_split))
    odds, charts = _object(_decode(text), "The file"), {}
    for name, further in _object(odds.pop("charts", None) or {}, "charts").items():
        with errors_at(f"charts.{quote(name)}"):
            if name not in _FURTHER_CHARTS:
                raise ValueError("The odds have no chart of that name.")
            charts[name] = build_chart(_json_lines(further), double_after_split)
    return Strategy(build_chart(_json_lines(odds), double_after_split), charts)


def _decode(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"This is not valid JSON: {error}.") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for name, value in pairs:
        if found.setdefault(name, value) is not value and found[name] != value:
            raise ValueError(f'"{quote(name)}" is given twice in one object.')
    return found


def _object(value: object, what: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a JSON object, as in the answer of GET /api/v1/tables/ID/odds.")
    return value


def _sections(chart: object) -> dict[str, object]:
    """Return the chart's own keys, unwrapped from any enclosing key such as `chart` or `strategy`."""
    sections, keys = {}, list(_object(chart, "A chart").items())
    for key, value in keys:  # a wrapper's keys are appended
        if plain(key) in _WRAPPERS:
            keys += _object(value, f'"{quote(key)}"').items()
        elif key in sections:
            raise ValueError(f'"{quote(key)}" is given twice.')
        elif plain(key) not in _DESCRIPTIONS:
            sections[key] = value
    return sections


def _json_lines(chart: object) -> Iterator[ChartLine]:
    sections = _sections(chart)
    if unknown := [f'"{quote(key)}"' for key in sections if not (kind_named(key) or "surrender" in plain(key))]:
        raise ValueError(f"{_KEYS} This one has {', '.join(unknown[:10])}.")
    if not sections:
        raise ValueError(f"{_KEYS} This one has none of them.")
    for key, section in sections.items():
        for hand, cells in _object(section, f'"{quote(key)}"').items():
            with errors_at(quote(key)):
                rows = rows_named(hand, kind_named(key) or "hard")
            with errors_at(f"{quote(key)} {quote(hand)}"):
                given = _object(cells, "It").items()
                by_card = [(parse_up_card(card), "" if cell is None else str(cell)) for card, cell in given]
            yield ChartLine("", rows, by_card, is_surrender="surrender" in plain(key))
