"""Describes a table's side bets for staff, in the admin and its log."""

from tables.engine.narration import in_words
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import PayTables


def side_bets_in_words(tables: PayTables) -> str:
    """Name each side bet, with the lines of its pay table that differ from the defaults."""
    named = []
    for name, bet in SIDE_BETS.items():
        if table := tables.get(name):
            lines = [f"{in_words(line)} pays {table[line]}" for line, pays in bet.pays.items() if table[line] != pays]
            named.append(f"{bet.title} ({', '.join(lines)})" if lines else bet.title)
    return ", ".join(named) or "none"
