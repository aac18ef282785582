"""Deleting practice tables: each is first hidden, and its rows then go in batches. No other table is cleared."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from blackjack_api.core.action_log import entries_about
from blackjack_api.core.db.purging import BATCHES_PER_STEP, LARGE_ROWS, Batches, in_batches, purge
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord, LogMention
from tables.models import Bet, Event, Hand, Round, Seat, Shoe, Table
from tables.models.policies import PRACTICE

ROUNDS_PER_BATCH = 20  # a round's log may be 60 KB
CLEARED_AFTER = timedelta(hours=24)
CLEARED_AT_A_TIME = 20


def purge_cleared_tables() -> int:
    return purge(_cleared_tables())


def _cleared_tables() -> Batches:
    for table_id, owner in Table.with_clearing.filter(clearing=True).values_list("pk", "owner")[:BATCHES_PER_STEP]:
        yield from rows_of_cleared_table(table_id, owner)


def rows_of_cleared_table(table_id: str, owner: int | None) -> Batches:
    yield from in_batches(IdempotencyRecord.objects.filter(subject=table_id), "version", LARGE_ROWS)
    yield from in_batches(Round.objects.filter(table=table_id), "number", ROUNDS_PER_BATCH)
    yield from in_batches(Hand.objects.filter(table=table_id), "round")
    yield from in_batches(Bet.objects.filter(table=table_id), "round")
    yield from in_batches(Event.objects.filter(table=table_id), "number")
    yield from in_batches(Shoe.objects.filter(table=table_id), "number", LARGE_ROWS)
    if owner and (entries := list(entries_about(Table, table_id))):
        # Link the admin's log entries to the owner, so that deleting that player can still find them.
        mentions = [LogMention(entry=entry, player_id=owner, kind=LogMention.Kind.TABLE) for entry in entries]
        with write_transaction():
            LogMention.objects.bulk_create(mentions)
    yield Table.with_clearing.filter(clearing=True, pk=table_id)


def clear_idle_tables() -> int:
    idle = Table.objects.filter(PRACTICE, changed_at__lt=timezone.now() - CLEARED_AFTER)
    if not idle.exists():  # the usual case, which needs no write lock
        return 0
    with write_transaction():
        return mark_for_deletion(idle)


def mark_for_deletion(tables: QuerySet[Table]) -> int:
    """Hide tables and mark them for deletion. `purge_cleared_tables` deletes their rows, which may be many."""
    found = list(tables.select_for_update(skip_locked=True).values_list("pk", flat=True)[:CLEARED_AT_A_TIME])
    Seat.objects.filter(table__in=found).delete()
    return Table.objects.filter(pk__in=found).update(clearing=True, wake_at=None)
