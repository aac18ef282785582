"""Rules as an operator reads them."""

from collections.abc import Mapping
from typing import Any

from tables.engine.side_bets.pay_tables import as_text


def rules_in_words(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Pay tables are told by how they differ from the usual ones."""
    return {name: (as_text(value) or "none") if isinstance(value, dict) else value for name, value in rules.items()}
