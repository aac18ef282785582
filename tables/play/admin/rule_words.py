"""Formats a table's game and rules for the admin."""

from collections.abc import Mapping
from typing import Any

from tables.engine.narration import in_words
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import PayTables
from tables.engine.variants import VARIANTS


def game_title(variant: str) -> str:
    return (VARIANTS[variant].title if variant in VARIANTS else "") or in_words(variant).capitalize()


def _side_bets(tables: PayTables) -> str:
    """Name each side bet, with the lines of its pay table that differ from the defaults."""
    named = []
    for name, bet in SIDE_BETS.items():
        if table := tables.get(name):
            lines = [f"{in_words(line)} pays {table[line]}" for line, pays in bet.pays.items() if table[line] != pays]
            named.append(f"{bet.title} ({', '.join(lines)})" if lines else bet.title)
    return ", ".join(named) or "none"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return _side_bets(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else in_words(str(value))


def rules_in_words(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Return the rules with their names and values as people would write them."""
    return {in_words(name): _value(value) for name, value in rules.items()}
