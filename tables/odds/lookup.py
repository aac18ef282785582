"""The odds of a table, for a server. Each set of rules is worked out once, in a process of low priority, and kept.

Importing this does not load NumPy, so commands start quickly. An answer can take seconds: never wait for one inside a
transaction. Run as a module, this is that other process.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Generic, TypeGuard, TypeVar

from blackjack_api.values.errors import ServiceError
from tables.engine.rules import TableRules
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.figures import Figures
from tables.odds.rules import RULE_SETS_KEPT, OddsRules

if TYPE_CHECKING:
    from tables.odds.analysis import Analysis

MAX_WAITING = 6  # sets of rules

T = TypeVar("T")


class _Orders(Generic[T]):
    """Worked out one at a time. Each is the whole `Analysis`, or only its `Figures`."""

    def __init__(self, *, niceness: int, only_figures: bool) -> None:
        self._niceness, self._only_figures = niceness, only_figures
        self._known: OrderedDict[OddsRules, Future[T]] = OrderedDict()  # the one asked for last is at the end
        self._lock = threading.Lock()
        self._one_at_a_time = ThreadPoolExecutor(1, "odds")

    def order(self, key: OddsRules, may_refuse: bool = True) -> Future[T]:
        known = self._known
        with self._lock:
            if key not in known or (known[key].done() and known[key].exception()):
                if may_refuse and (waiting := sum(not each.done() for each in known.values())) >= MAX_WAITING:
                    raise ServiceError("odds_busy", retry_after=waiting // 2)
                known[key] = self._one_at_a_time.submit(self._work_out, key)
            known.move_to_end(key)
            if len(known) > RULE_SETS_KEPT:
                known.popitem(last=False)
            return known[key]

    def _work_out(self, rules: OddsRules) -> T:
        order = pickle.dumps((rules, self._niceness, self._only_figures))
        answer: T = pickle.loads(subprocess.check_output([sys.executable, "-P", "-m", __name__], input=order))
        return answer


_of_tables: "_Orders[Analysis]" = _Orders(niceness=5, only_figures=False)
# Apart, so that no number of these makes a table's advice wait, or pushes its odds out of memory.
_of_no_table: _Orders[Figures] = _Orders(niceness=10, only_figures=True)


def has_odds(rules: TableRules) -> TypeGuard[BlackjackRules]:
    return isinstance(rules, BlackjackRules)


def order_analysis(rules: BlackjackRules, *, may_refuse: bool = True) -> "Future[Analysis]":
    return _of_tables.order(OddsRules.of(rules), may_refuse)


def analysis_of(rules: BlackjackRules) -> "Analysis":
    return order_analysis(rules, may_refuse=False).result()


def order_figures(rules: BlackjackRules, without: Sequence[str]) -> Future[Figures]:
    """For rules and a shoe that a caller made up."""
    return _of_no_table.order(OddsRules.of(rules, without))


if __name__ == "__main__":
    odds_rules, niceness, only_figures = pickle.load(sys.stdin.buffer)
    os.nice(niceness)
    from tables.odds.analysis import Analysis

    analysis = Analysis(odds_rules)
    pickle.dump(analysis.figures if only_figures else analysis, sys.stdout.buffer)
