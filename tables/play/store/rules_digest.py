"""A short name for the rules that decide what a wager is worth, so that sums can be kept apart by them."""

from hashlib import blake2b

import msgspec

from tables.engine.inheritance import OWN_RULES
from tables.engine.rules import TableRules

# Left out, so that a table and all that follow it share one name.
_BESIDE_THE_ODDS = dict.fromkeys((*OWN_RULES, "penetration"))


def rules_digest(rules: TableRules) -> str:
    """Rules with one name have the same odds. The reverse need not hold, and across releases does not."""
    deciding = type(rules).__name__, msgspec.structs.asdict(rules) | _BESIDE_THE_ODDS
    return blake2b(msgspec.json.encode(deciding), digest_size=8).hexdigest()
