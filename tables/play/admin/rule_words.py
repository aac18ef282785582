"""Formats a table's game and rules for the admin."""

from collections.abc import Mapping
from typing import Any

from tables.engine.narration import in_words
from tables.engine.variants import VARIANTS
from tables.play.presenters.side_bet_words import side_bets_in_words


def game_title(variant: str) -> str:
    return (VARIANTS[variant].title if variant in VARIANTS else "") or in_words(variant).capitalize()


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return side_bets_in_words(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else in_words(str(value))


def rules_in_words(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Return the rules with their names and values as people would write them."""
    return {in_words(name): _value(value) for name, value in rules.items()}
