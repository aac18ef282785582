"""The policies of `tables.engine.policies` as filters on tables, for queries that must not load each table."""

from django.db.models import Q

FREE_CHIPS = Q(practice=True)
LEDGER_CHIPS = Q(practice=False)
OF_TOURNAMENT = Q(tournament__isnull=False)  # a table at which one is played, or its pool
PRACTICE = FREE_CHIPS & Q(tournament=None)
POOL = LEDGER_CHIPS & OF_TOURNAMENT
BY_INVITE = Q(private=True)
OPEN_BY_INVITE = BY_INVITE & ~Q(status="closed") & Q(tournament=None)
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
    "private": _UNLISTED & BY_INVITE & Q(tournament=None),
    "own": _UNLISTED & OWNER_ONLY,
    "practice": PRACTICE,
    "tournament": FREE_CHIPS & OF_TOURNAMENT,
    "pool": POOL,
}

# Filters for rows that belong to a table, such as its seats.
AT_LEDGER_TABLE = Q(table__practice=False)
AT_DROP_IN_TABLE = Q(table__drop_in=True)
AT_INVITE_TABLE = Q(table__private=True)
AT_OWNER_ONLY_TABLE = Q(table__solo=True)
AT_POOL = AT_LEDGER_TABLE & Q(table__tournament__isnull=False)  # a pool's seats are its entrants' fees
AT_TOURNAMENT_TABLE = Q(table__practice=True, table__tournament__isnull=False)
