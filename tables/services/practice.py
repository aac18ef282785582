"""Practice tables are free to open, so they are capped and cleared away."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from blackjack_api.core.database import lock_player, write_transaction
from blackjack_api.core.refusal import Refusal
from tables.models import Table

MOST_PER_PLAYER = 50
CLEARED_AFTER = timedelta(hours=24)


def make_room(owner: Player) -> None:
    """Make sure that the owner may open one more, clearing away their closed ones if need be."""
    lock_player(owner.pk)  # or two at once could pass the cap
    owned = Table.objects.filter(owner=owner)
    if owned.count() >= MOST_PER_PLAYER and not _clear(owned.filter(status="closed")):
        raise Refusal(
            "limit_reached",
            f"You have {MOST_PER_PLAYER} practice tables, which is the limit. GET /api/v1/tables?practice=true lists"
            ' them; close one with PATCH {"status": "closed"}.',
        )


def clear_idle_tables() -> int:
    with write_transaction():
        return _clear(Table.objects.filter(practice=True, changed_at__lt=timezone.now() - CLEARED_AFTER))


def _clear(tables: QuerySet[Table]) -> int:
    found = list(tables.select_for_update(skip_locked=True).values_list("pk", flat=True)[:20])
    Table.objects.filter(pk__in=found).delete()
    return len(found)
