"""Applying the deadlines that are due. Several processes may do so at once: each table is checked under its lock."""

import logging
import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from blackjack_api.core import uptime
from blackjack_api.core.db.sql import ON_POSTGRES, POSTGRES_CLOCK, fetch_one, in_milliseconds, read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.times import to_datetime
from tables.models import Table
from tables.play.services.changes import apply_overdue_deadlines
from tables.play.store.states import due_tables

HELD_SECONDS = 0.25  # a due table that stays locked this long may be holding up a move, so that counts as an outage
_NEAR_MS = 2000  # well over the time between two heartbeats of an overloaded worker
RETRY_FAILED_TABLE_AFTER = timedelta(seconds=5)
_RECENT_MS = 60_000  # older outages are compensated when a table's deadline comes
_RESUMED_AT_A_TIME = 20

# An SQL expression: the earliest deadline of any table in milliseconds, or null.
NEXT_DEADLINE = (
    f"(SELECT {in_milliseconds('wake_at')} FROM tables_table"
    " WHERE wake_at IS NOT NULL AND NOT clearing ORDER BY wake_at LIMIT 1)"
)

logger = logging.getLogger(__name__)


class Deadlines:
    def __init__(self) -> None:
        self._held_since: dict[str, float] = {}
        self._outages_seen = 0
        self._to_resume: set[str] = set()

    def sweep(self) -> int:
        """Apply the deadlines that are due, one table in each transaction. Return how many tables were handled."""
        now = read_clock()
        due = due_tables(to_datetime(uptime.counted_until(now)), 100)
        held = [table_id for table_id in due if not _apply(table_id)]
        self._note_held(held)
        return len(due) - len(held) + self._resume(now)

    def _note_held(self, held: list[str]) -> None:
        self._held_since = {table_id: self._held_since.get(table_id, time.monotonic()) for table_id in held}
        for table_id, since in self._held_since.items():
            if time.monotonic() - since > HELD_SECONDS:
                uptime.note_outage(table_id, since)
                self._held_since[table_id] = time.monotonic()
        uptime.write_outages()

    def _resume(self, now: int) -> int:
        """Extend deadlines right after an outage, so that nobody watches an old one run out."""
        if outages := uptime.tables_with_outages_since(max(self._outages_seen, now - _RECENT_MS)):
            tables = Table.objects.filter(wake_at__isnull=False)
            affected = tables if uptime.EVERY_TABLE in outages else tables.filter(pk__in=outages)
            self._to_resume.update(affected.values_list("pk", flat=True))
            self._outages_seen = max(outages.values())
        some = [self._to_resume.pop() for _ in range(min(len(self._to_resume), _RESUMED_AT_A_TIME))]
        if held := [table_id for table_id in some if not _apply(table_id)]:
            still_timed = Table.objects.filter(pk__in=held, wake_at__isnull=False)
            self._to_resume.update(still_timed.values_list("pk", flat=True))
        return len(some) - len(held)


def note_delayed_moves(now: int) -> None:
    """Count a move's long wait in this worker as an outage of its table, if a deadline there is near.

    A clock in another process cannot see that the move is waiting, and would time its player out.
    """
    oldest = {table_id: since for table_id, moves in uptime.waiting_moves.copy().items() for since in moves[:1]}
    if delayed := [table_id for table_id, since in oldest.items() if time.monotonic() - since > HELD_SECONDS]:
        near = Table.objects.filter(pk__in=delayed, wake_at__lte=to_datetime(now + _NEAR_MS))
        for table_id in near.values_list("pk", flat=True):
            uptime.note_outage(table_id, oldest[table_id])


def _apply(table_id: str) -> bool:
    try:
        return apply_overdue_deadlines(table_id)
    except Exception:
        # One broken table must not hold up the rest. If the database is down, this update raises too.
        with write_transaction():
            Table.objects.filter(pk=table_id).update(wake_at=timezone.now() + RETRY_FAILED_TABLE_AFTER)
        logger.exception("The deadline of table %s could not be applied", table_id)
        return True


def overdue_seconds() -> float:
    """Return by how many seconds the earliest deadline of any table is overdue."""
    earliest, now = fetch_one(f"SELECT {NEXT_DEADLINE}, {POSTGRES_CLOCK if ON_POSTGRES else 'NULL'}")
    return max(0, int((now or read_clock()) - earliest)) / 1000 if earliest else 0


def has_stuck_deadline(seconds: float) -> bool:
    """Return whether a deadline is over `seconds` overdue at an unlocked table, which a sweep should have handled."""
    if overdue_seconds() <= seconds:  # a proxy asks every second, so the usual answer takes one statement
        return False
    overdue = Table.objects.filter(wake_at__lt=to_datetime(read_clock()) - timedelta(seconds=seconds))
    if not ON_POSTGRES:
        return overdue.exists()
    with transaction.atomic():
        return overdue.select_for_update(skip_locked=True, no_key=True).exists()
