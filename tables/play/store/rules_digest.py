"""A digest of the rules that affect the odds, so that statistics can be grouped by them."""

from hashlib import blake2b

import msgspec

from tables.engine.inheritance import OWN_RULES
from tables.engine.rules import TableRules

# These are left out, so that a parent table and all that inherit from it share one digest.
_IGNORED_RULES = dict.fromkeys((*OWN_RULES, "penetration"))


def rules_digest(rules: TableRules) -> str:
    """Return a digest. Equal digests mean equal odds, but equal odds may get different ones, as across releases."""
    relevant = msgspec.structs.asdict(rules) | _IGNORED_RULES
    del relevant["drop_in"]  # not blanked like the others, since stored digests were made without it
    return blake2b(msgspec.json.encode((type(rules).__name__, relevant)), digest_size=8).hexdigest()
