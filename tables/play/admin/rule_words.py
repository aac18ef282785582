"""Formats a table's rules for the admin."""

from collections.abc import Mapping
from typing import Any

from tables.engine.side_bets.pay_tables import as_text


def rules_in_words(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Return the rules with their pay tables as text, which lists only what differs from the defaults."""
    return {name: (as_text(value) or "none") if isinstance(value, dict) else value for name, value in rules.items()}
