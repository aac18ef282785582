"""A strategy card: the charts in colour with the rules, the edge and any indices, as HTML that prints on one page."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from math import ceil
from typing import Any

from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variant import Variant
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.card_charts import CardChart, card_charts, code_meaning
from tables.odds.figures import Figures
from tables.odds.strategy import MOVES
from tables.odds.text import describe_cards, describe_edge

STYLESHEET = "web/table/card.css"  # among the static files, since the browser table allows no inline style

# CSS cannot shrink a page to fit, so the size of the type is chosen here, from these measures of the stylesheet.
_TYPE_SIZES = (11, 10, 9, 8, 7, 6)  # in points
_PAGE_WIDTH, _PAGE_HEIGHT = 530, 715  # in points: what both A4 and Letter leave inside the margins
_LINE, _LETTER, _CELL, _ROW_LABEL, _INDEX_COLUMN = 1.4, 0.5, 1.7, 3.8, 20  # in ems
_MOST_ACROSS = 3


def card_page(
    variant: Variant[Any],
    rules: BlackjackRules,
    figures: Figures,
    *,
    without: Sequence[str] = (),
    indices: Sequence[str] = (),
    indices_title: str = "Indices",
    stylesheet_url: str = "",
) -> str:
    """Return the page. `indices` are lines of plain text, of which it keeps the first that fit.

    Without `stylesheet_url`, the page holds its own style.
    """
    charts = card_charts(figures, has_pairs=rules.max_hands > 1)
    codes = {code for chart in charts for rows in chart.sections.values() for _, row in rows for code in row}
    legend = {code: code_meaning(code) for letter in MOVES for code in sorted(codes) if code[0] == letter}
    bonuses = (f"{title} pays {wins}:{per}." for title, (wins, per) in variant.bonuses.values())
    about = [_edges(figures, without), " ".join([*_rule_sentences(rules), *variant.notes, *bonuses])]
    paragraphs = [*about, "    ".join(f"{code} {meaning}" for code, meaning in legend.items()), indices_title]
    size, room = _fit(charts, paragraphs, indices)
    if room < len(indices):
        indices = [*indices[: room - 1], f"{len(indices) - room + 1} more do not fit on this page."]

    title = escape(f"{variant.title or variant.name.capitalize()}: the best play")
    if stylesheet_url:
        style = f'<link rel="stylesheet" href="{escape(stylesheet_url)}">'
    else:
        style = f"<style>\n{files('tables').joinpath('static', STYLESHEET).read_text('utf-8')}</style>"
    keys = "".join(f'<li><b class="{code[0]} {code}">{code}</b> {meaning}</li>' for code, meaning in legend.items())
    plays = "".join(f"<li>{escape(line)}</li>" for line in indices)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
{style}
</head>
<body>
<article class="size-{size}">
<h1>{title}</h1>
{"".join(f"<p>{escape(text)}</p>" for text in about)}
<div class="charts across-{min(len(charts), _MOST_ACROSS)}">{"".join(map(_table, charts))}</div>
<ul class="legend">{keys}</ul>
{f'<h2>{escape(indices_title)}</h2><ul class="indices">{plays}</ul>' if indices else ""}
</article>
</body>
</html>
"""


def _edges(figures: Figures, without: Sequence[str]) -> str:
    shoe = f"a shoe without {describe_cards(without)}" if without else "a fresh shoe"
    sides = (f" {SIDE_BETS[name].title}: {describe_edge(edge)}." for name, edge in figures.side_bets.items())
    return f"House edge: {describe_edge(figures.house_edge)}, with the best play from {shoe}.{''.join(sides)}"


def _rule_sentences(rules: BlackjackRules) -> Iterator[str]:
    yield f"{rules.decks} deck{'s' * (rules.decks > 1)}. Blackjack pays {rules.blackjack_pays}."
    yield f"The dealer {'hits' if rules.dealer_hits_soft_17 else 'stands on'} soft 17."
    if rules.hides_hole_card():
        yield "The dealer peeks for blackjack." if rules.hole_card else "No hole card."
    totals = "any total" if rules.double_on == "any" else f"hard {rules.double_on}"
    after_split = "also" if rules.double_after_split else "but not"
    yield "No doubling." if rules.double_on == "none" else f"Double on {totals}, {after_split} after a split."
    if rules.max_hands > 1:
        yield f"Split by {rules.split_by} to {rules.max_hands} hands."
        again = ", and may split again" * (rules.resplit_aces and rules.max_hands > 2)
        yield f"Split aces {'play on' if rules.hit_split_aces else 'get one card'}{again}."
    else:
        yield "No splitting."
    if rules.early_surrender == "none":
        yield "Late surrender." if rules.surrender == "late" else "No surrender."
    else:
        yield f"Early surrender{', but not against an ace' * (rules.early_surrender == 'ten')}."
    if rules.rescues():
        yield "A double may be rescued."
    if rules.charlie:
        yield f"A hand of {rules.charlie} cards wins."
    if rules.insurance:
        yield "Insurance pays 2:1."


def _table(chart: CardChart) -> str:
    parts: list[str] = []
    for kind, rows in chart.sections.items():
        # The notes are tall, so only the first heading has them.
        heads = (f"{label}<small>{note}</small>" if note and not parts else label for label, note in chart.columns)
        lines = [f'<tr class="head"><th>{kind}</th>' + "".join(f'<th scope="col">{head}</th>' for head in heads)]
        for label, codes in rows:
            cells = "".join(f'<td class="{code[0]} {code}">{code}</td>' for code in codes)
            lines.append(f'<tr><th scope="row">{label}</th>{cells}')
        parts.append("<tbody>\n" + "".join(f"{line}</tr>\n" for line in lines) + "</tbody>")
    return f"<table><caption>{escape(chart.title)}</caption>{''.join(parts)}</table>"


def _fit(charts: Sequence[CardChart], paragraphs: Sequence[str], indices: Sequence[str]) -> tuple[int, int]:
    """Return the largest type that fits the page, or else the smallest, and how many of the indices fit with it."""
    bands = [charts[first : first + _MOST_ACROSS] for first in range(0, len(charts), _MOST_ACROSS)]
    chart_lines = sum(max(map(_height, band)) for band in bands)
    width = sum(_ROW_LABEL + _CELL * len(chart.columns) for chart in bands[0])
    lines_each = ceil(max(map(len, indices), default=1) * _LETTER / _INDEX_COLUMN) or 1
    for size in _TYPE_SIZES:
        ems = _PAGE_WIDTH / size
        text_lines = 3 + sum(ceil(len(text) * _LETTER / ems) + 0.5 for text in paragraphs)  # 3 are for the title
        spare_lines = _PAGE_HEIGHT / size / _LINE - chart_lines - text_lines
        room = int(spare_lines // lines_each * (ems // (_INDEX_COLUMN + 1)))
        if width <= ems and room >= len(indices):
            break
    return size, max(room, 1)


def _height(chart: CardChart) -> int:
    """Count a chart's lines, with two for its title and the gap below it."""
    notes = max(len(note.split()) for _, note in chart.columns)
    return 2 + notes + sum(1 + len(rows) for rows in chart.sections.values())
