"""The odds as plain text, for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tables.engine.side_bets.pay_tables import as_text
from tables.odds import strategy
from tables.odds.figures import Figures
from tables.odds.strategy import MOVES, Chart

_TITLES = {
    strategy.DOUBLED: "After a double",
    strategy.FREE: "A hand that holds only the house's money",
    **{strategy.BY_SIZE.format(size): f"With {size} cards" for size in range(2, 22)},
    **{strategy.BY_HOLE_CARD.format(card): f"When the dealer's other card is {card}" for card in "23456789TA"},
}


def describe_game(variant: str, rules: Mapping[str, object], without: Sequence[str]) -> Iterator[str]:
    """Yield the lines that say which game, rules and shoe the figures are for."""
    parts = {"Game": [variant], "Rules": [f"{name}={_spelled(value)}" for name, value in rules.items()]}
    if without:
        parts["Without"] = [describe_cards(without)]
    for title, words in parts.items():
        yield from textwrap.wrap(f"{title}: {' '.join(words)}", 80, subsequent_indent="  ", break_on_hyphens=False)
    yield ""


def describe_cards(cards: Iterable[str]) -> str:
    return " ".join(f"{copies}x{card}" for card, copies in Counter(cards).items())


def _spelled(value: object) -> str:
    """Spell a rule's value as its command-line flag takes it."""
    if isinstance(value, dict):
        return as_text(value).replace(" ", "") or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def describe_advice(cards: Sequence[str], dealer: Sequence[str], action: str, ev: Mapping[str, float]) -> Iterator[str]:
    yield f"{' '.join(cards)} against {' '.join(dealer)}: {action}"
    yield from ("", "What each move wins on average, for a bet of 1")
    yield from (f"{move:>11}  {ev[move]:+.6f}" for move in sorted(ev, key=ev.__getitem__, reverse=True))


def describe_removal(gains: Mapping[str, float | None]) -> Iterator[str]:
    yield from ("", "The player's gain, in points, when one card is gone")
    yield from (f"{label:>5}  {'none left' if gain is None else f'{gain:+.4f}'}" for label, gain in gains.items())


def chart_title(name: str, charts: Iterable[str]) -> str:
    """Return the title of one of these further charts."""
    by_size = [each for each in charts if each.startswith(strategy.BY_SIZE.format(""))]
    return _TITLES[name] + " or more" * (name in by_size[-1:])


def describe_figures(figures: Figures, *, all_charts: bool) -> Iterator[str]:
    yield f"House edge: {describe_edge(figures.house_edge)}"
    yield from (f"Side bet {name}: {describe_edge(edge)}" for name, edge in figures.side_bets.items())
    yield from _chart("By total and up card", figures.chart)
    for name, chart in figures.charts.items() if all_charts else ():
        yield from _chart(chart_title(name, figures.charts), chart)
    yield ""
    yield f"Make a cell's first legal move: {', '.join(f'{letter} {move}' for letter, move in MOVES.items())}."
    if figures.charts and not all_charts:
        yield f"The best play needs {len(figures.charts)} more of these; --charts prints them."
    yield from _dealer(figures.dealer)


def _dealer(chances: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    yield from ("", "The chances of how the dealer ends, by up card and before any peek")
    yield " " * 5 + "".join(f"{ending:>10}" for ending in chances["A"])
    for up_card, endings in chances.items():
        yield f"{up_card:>5}" + "".join(f"{chance:10.6f}" for chance in endings.values())


def describe_edge(percent: float) -> str:
    return f"{percent:.4f}%" + ", in the player's favour" * (percent < 0)


def _chart(title: str, chart: Chart) -> Iterator[str]:
    yield from ("", title)
    for kind, rows in chart.items():
        heading = {column: column for column in next(iter(rows.values()))}
        for label, cells in {kind: heading, **rows}.items():
            yield f"{label:>5}  {''.join(f'{cell:5}' for cell in cells.values())}".rstrip()
