"""The server's cache of odds. Each set of rules is calculated once, in a subprocess of low priority.

Importing this does not load NumPy, so commands start quickly. A result can take seconds: never wait for one inside a
transaction. The subprocess runs this same file as `__main__`.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeGuard

from blackjack_api.values.errors import ServiceError
from tables.engine.rules import TableRules
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.rules import RULE_SETS_KEPT, OddsRules

if TYPE_CHECKING:
    from tables.odds.analysis import Analysis

MAX_WAITING = 6  # sets of rules


class _AnalysisCache:
    """A least-recently-used cache of futures, calculated one at a time."""

    def __init__(self, *, niceness: int, size: int) -> None:
        self._niceness, self._size = niceness, size
        self._futures: OrderedDict[OddsRules, Future[Analysis]] = OrderedDict()  # the most recently used last
        self._lock = threading.Lock()
        self._executor = ThreadPoolExecutor(1, "odds")

    def request(self, key: OddsRules, may_refuse: bool = True) -> "Future[Analysis]":
        futures = self._futures
        with self._lock:
            if key not in futures or (futures[key].done() and futures[key].exception()):
                if may_refuse and (waiting := sum(not each.done() for each in futures.values())) >= MAX_WAITING:
                    raise ServiceError("odds_busy", retry_after=waiting // 2)
                futures[key] = self._executor.submit(self._calculate, key)
            futures.move_to_end(key)
            if len(futures) > self._size:
                futures.popitem(last=False)
            return futures[key]

    def _calculate(self, rules: OddsRules) -> "Analysis":
        job = pickle.dumps((rules, self._niceness))
        result: Analysis = pickle.loads(subprocess.check_output([sys.executable, "-P", "-m", __name__], input=job))
        return result


_table_cache = _AnalysisCache(niceness=5, size=RULE_SETS_KEPT)
# A separate cache, so that custom rules can never delay a table's advice or evict its odds. Any player can
# fill it, so it is small.
_custom_rules_cache = _AnalysisCache(niceness=10, size=2 * MAX_WAITING)


def has_odds(rules: TableRules) -> TypeGuard[BlackjackRules]:
    return isinstance(rules, BlackjackRules)


def request_analysis(rules: BlackjackRules, *, may_refuse: bool = True) -> "Future[Analysis]":
    return _table_cache.request(OddsRules.of(rules), may_refuse)


def analysis_of(rules: BlackjackRules) -> "Analysis":
    return request_analysis(rules, may_refuse=False).result()


def request_custom_analysis(rules: BlackjackRules, without: Sequence[str]) -> "Future[Analysis]":
    """Start calculating the odds of custom rules and a custom shoe, which belong to no table."""
    return _custom_rules_cache.request(OddsRules.of(rules, without))


if __name__ == "__main__":
    odds_rules, niceness = pickle.load(sys.stdin.buffer)
    os.nice(niceness)
    from tables.odds.analysis import Analysis

    pickle.dump(Analysis(odds_rules), sys.stdout.buffer)
