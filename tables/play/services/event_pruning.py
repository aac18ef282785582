"""Deleting tables' old events. A settled round keeps a copy of its own."""

from contextlib import suppress
from itertools import takewhile

from django.conf import settings
from django.utils import timezone

from blackjack_api.core.db.purging import SMALL_ROWS, Batches, purge
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_milliseconds
from tables.engine.betting import has_bets
from tables.models import Event, Table
from tables.play.store.states import read_table

TABLES_PER_STEP = 200
LOOK_AGAIN_MS = 60_000  # the delay before retrying a table whose old events are still needed


def prune_events() -> int:
    return purge(_old_events())


def _old_events() -> Batches:
    before = to_milliseconds(timezone.now() - settings.EVENTS_KEPT_FOR)
    tables = Table.objects.filter(events_since__lt=before).order_by("events_since")
    for table_id in tables.values_list("pk", flat=True)[:TABLES_PER_STEP]:
        with suppress(ServiceError):  # the table has just gone
            yield from _old_events_of(table_id, before)


def _old_events_of(table_id: str, before: int) -> Batches:
    """Yield old events from the oldest on, so no gap opens. An open round's are kept, since its log needs them."""
    state = read_table(table_id).state
    last_prunable = state.first_event - 1 if state.in_round or has_bets(state) else state.version
    prunable = Event.objects.filter(table=table_id, number__lte=last_prunable)
    rows = prunable.order_by("number").values_list("number", "at")
    while old := list(takewhile(lambda row: row[1] < before, rows[:SMALL_ROWS])):
        yield Event.objects.filter(table=table_id, number__lte=old[-1][0])
    table = Table.objects.filter(pk=table_id)
    oldest = Event.objects.filter(table=table_id).order_by("number").values_list("at", flat=True).first()
    with write_transaction():
        if oldest is None:
            table.filter(version=state.version).update(events_since=None)
        else:
            table.update(events_since=max(oldest, before + LOOK_AGAIN_MS))
