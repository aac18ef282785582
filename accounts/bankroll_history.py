"""A bankroll over time, read at a cost that does not grow with the ledger."""

from datetime import datetime
from typing import Any

from django.db.models import Subquery

from accounts.models import Transfer

LATEST = 100
SAMPLES = 40


def sampled_balances(player_id: int) -> list[tuple[datetime, int]]:
    """The latest balances in full and a sample of the earlier ones, oldest first."""
    newest_first = Transfer.objects.filter(player=player_id).order_by("-at", "-pk")
    columns = ("at", "pk", "balance")
    rows = set(newest_first.values_list(*columns)[:LATEST])
    if len(rows) == LATEST:
        first = newest_first.reverse().values_list(*columns)[0]
        span = min(rows)[0] - first[0]
        # Each is one step into the index of the player's lines by time.
        marks = [first[0] + span * step / SAMPLES for step in range(1, SAMPLES)]
        picks: list[Any] = [Subquery(newest_first.filter(at__lte=mark).values("pk")[:1]) for mark in marks]
        rows |= {first, *Transfer.objects.filter(pk__in=picks).values_list(*columns)}
    return [(at, balance or 0) for at, _, balance in sorted(rows)]
