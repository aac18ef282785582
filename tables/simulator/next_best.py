"""Finds the second-best move for each index play (a move that is made only at some counts).

If a play says "stand from 0 up" where the strategy chart says to stand anyway, another move is needed below 0.
"""

from collections.abc import Iterable

from tables.engine.cards import RANK_OF_EACH_VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import move_values
from tables.simulator.plan import IndexPlay, Row


def with_next_best(plays: Iterable[IndexPlay], rules: BlackjackRules) -> tuple[IndexPlay, ...]:
    """Fill in `next_best`. Only hit and stand need it: for any other move the chart names a fallback, as in `DH`."""
    return tuple(
        play._replace(next_best=_next_best(play, rules)) if play.move in ("hit", "stand") else play for play in plays
    )


def _next_best(play: IndexPlay, rules: BlackjackRules) -> str:
    if play.row[1] == "21" or not rules.hides_hole_card():  # `move_values` cannot value these cases
        return "stand" if play.move == "hit" else "hit"
    values = move_values(rules, _example(play.row), play.up_card + "S")
    # By convention, a play that says to stand is not compared with surrender, nor a play for a total with a split.
    left_out = {play.move, "surrender" if play.move == "stand" else "", "" if play.row[0] == "pairs" else "split"}
    return max(values.keys() - left_out, key=lambda move: (values[move], move))


def _example(row: Row) -> list[str]:
    """Return two cards that belong in this row of a chart."""
    kind, label = row
    if kind == "pairs":
        return [label + "S", label + "H"]
    total = int(label)
    values = (1, total - 11) if kind == "soft" else (10, total - 10) if total > 11 else (2, total - 2)
    return [RANK_OF_EACH_VALUE[value - 1] + "S" for value in values]
