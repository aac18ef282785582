"""The policies of `tables.engine.policies` as filters on tables, for queries that must not load each table."""

from django.db.models import Q

FREE_CHIPS = Q(practice=True)
LEDGER_CHIPS = Q(practice=False)
BY_INVITE = Q(private=True)
OPEN_BY_INVITE = BY_INVITE & ~Q(status="closed")
OWNER_ONLY = Q(solo=True)
TAKES_JOINS = Q(solo=False, state__hot_seat=False)

# `listed__in`, because SQLite would read `listed=True` as a bare column, which cannot use the index.
LISTED, _UNLISTED = Q(listed__in=[True]), Q(listed__in=[False])
IN_LOBBY = LISTED & LEDGER_CHIPS
OWN_RULES_IN_LOBBY = IN_LOBBY & Q(original=None)
MIRRORS_PARENT = IN_LOBBY & Q(original__isnull=False)

# The filter for each `TablePolicies.kind`.
KINDS = {
    "listed": OWN_RULES_IN_LOBBY,
    "copy": MIRRORS_PARENT,
    "private": _UNLISTED & BY_INVITE,
    "own": _UNLISTED & OWNER_ONLY,
    "practice": FREE_CHIPS,
}

# Filters for rows that belong to a table, such as its seats.
AT_LEDGER_TABLE = Q(table__practice=False)
AT_DROP_IN_TABLE = Q(table__drop_in=True)
AT_INVITE_TABLE = Q(table__private=True)
AT_OWNER_ONLY_TABLE = Q(table__solo=True)
