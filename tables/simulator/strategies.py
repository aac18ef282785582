"""The built-in strategies, which `--strategy` takes by name."""

from collections.abc import Callable

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse
from tables.odds.strategy import Chart, Strategy

BASIC = "basic"


def basic(rules: BlackjackRules) -> Strategy:
    odds = analyse(rules)
    return Strategy(odds.chart, odds.charts)


def _rewritten(chart: Chart, rewrite: Callable[[str, int, bool], str]) -> Chart:
    """Return a chart with each cell replaced by `rewrite(cell, total, is_soft)`."""

    def hand(kind: str, row: str) -> tuple[int, bool]:
        if kind != "pairs":
            return int(row), kind == "soft"
        return (12, True) if row == "A" else (20 if row == "T" else 2 * int(row), False)

    return {
        kind: {row: {up: rewrite(cell, *hand(kind, row)) for up, cell in cells.items()} for row, cells in rows.items()}
        for kind, rows in chart.items()
    }


def like_the_dealer(rules: BlackjackRules) -> Strategy:
    return Strategy(_rewritten(basic(rules).chart, lambda _, *hand: "H" if rules.dealer_draws(*hand) else "S"))


def never_bust(rules: BlackjackRules) -> Strategy:
    """Return basic strategy, changed never to draw to a hard 12 or more."""

    def safe(cell: str, total: int, soft: bool) -> str:
        return cell if soft or total < 12 else cell.replace("D", "").replace("H", "S")

    chart, charts = basic(rules)
    return Strategy(_rewritten(chart, safe), {name: _rewritten(each, safe) for name, each in charts.items()})


NAMED = {BASIC: basic, "dealer": like_the_dealer, "never-bust": never_bust}
