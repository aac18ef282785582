"""A tournament's pool in the admin. It is a table only for the ledger's sake, so its rows have no names or cards."""

from collections.abc import Iterable
from typing import Any

from django.db.models import prefetch_related_objects


def fill_in_names(rows: Iterable[Any]) -> None:
    """Give a pool's seats and results their players' usernames, for showing only."""
    unnamed = [row for row in rows if getattr(row, "name", None) == ""]
    prefetch_related_objects(unnamed, "player")
    for row in unnamed:
        row.name = row.player.username
