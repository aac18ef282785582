"""A chart as CSV, in a form that `blackjack simulate` reads."""

from tables.odds.strategy import COLUMNS, Chart


def chart_csv(chart: Chart) -> str:
    """A row is named as "pair 8", since a spreadsheet would make a date of "8-8". No cell needs quotes."""
    lines = [["hand", *COLUMNS]]
    for kind, rows in chart.items():
        lines += [[f"{kind.removesuffix('s')} {name}", *cells.values()] for name, cells in rows.items()]
    return "".join(",".join(line) + "\n" for line in lines)
