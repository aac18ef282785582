"""Clearing away a practice table with all its rows. Tables that play for bankrolls are never cleared."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from blackjack_api.core.action_log import entries_about
from blackjack_api.core.db.purging import BATCHES_PER_STEP, LARGE_ROWS, Batches, in_batches, purge
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord, LogMention
from tables.models import Bet, Event, Hand, Round, Seat, Shoe, Table
from tables.models.policies import FREE_CHIPS

ROUNDS_PER_BATCH = 20  # a log may be 60 KB


def purge_cleared_tables() -> int:
    return purge(_cleared_tables())


def _cleared_tables() -> Batches:
    for table_id, owner in Table.with_clearing.filter(clearing=True).values_list("pk", "owner")[:BATCHES_PER_STEP]:
        yield from rows_of_cleared_table(table_id, owner)


def _note_owner(table_id: str, owner: int) -> None:
    """Record whose table the admin's log entries are about, so that deleting that player can still find them."""
    if entries := list(entries_about(Table, table_id)):
        with write_transaction():
            LogMention.objects.bulk_create(
                LogMention(entry=entry, player_id=owner, kind=LogMention.Kind.TABLE) for entry in entries
            )


def rows_of_cleared_table(table_id: str, owner: int | None) -> Batches:
    yield from in_batches(IdempotencyRecord.objects.filter(subject=table_id), "version", LARGE_ROWS)
    yield from in_batches(Round.objects.filter(table=table_id), "number", ROUNDS_PER_BATCH)
    yield from in_batches(Hand.objects.filter(table=table_id), "round")
    yield from in_batches(Bet.objects.filter(table=table_id), "round")
    yield from in_batches(Event.objects.filter(table=table_id), "number")
    yield from in_batches(Shoe.objects.filter(table=table_id), "number", LARGE_ROWS)
    if owner:
        _note_owner(table_id, owner)
    yield Table.with_clearing.filter(clearing=True, pk=table_id)


CLEARED_AFTER = timedelta(hours=24)
CLEARED_AT_A_TIME = 20


def clear_idle_tables() -> int:
    idle = Table.objects.filter(FREE_CHIPS, changed_at__lt=timezone.now() - CLEARED_AFTER)
    if not idle.exists():  # as is usual, and then no lock is taken
        return 0
    with write_transaction():
        return clear_away(idle)


def clear_away(tables: QuerySet[Table]) -> int:
    """Only marks them. They may have very many rows, which housekeeping deletes."""
    found = list(tables.select_for_update(skip_locked=True).values_list("pk", flat=True)[:CLEARED_AT_A_TIME])
    Seat.objects.filter(table__in=found).delete()
    return Table.objects.filter(pk__in=found).update(clearing=True, wake_at=None)
