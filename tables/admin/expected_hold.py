"""What tables should hold against the best play, by their present rules."""

from functools import lru_cache

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.lookup import analysis_of, has_odds
from tables.store.states import read_table


@lru_cache(4096)  # a report may span more sets of rules than the calculator keeps
def _hold(rules: BlackjackRules) -> float:
    return analysis_of(rules).expected_hold / 100


def expected_hold(table_id: str) -> float | None:
    """As a share of all that is wagered. None for a variant without odds."""
    rules = read_table(table_id).state.rules
    return _hold(rules) if has_odds(rules) else None
