"""What the service does unasked: it applies deadlines, and clears away what is stale (never ledger, rounds or hands).

Any number may run at once: each table is taken under its lock, and checked again there.
"""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from itertools import takewhile

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Min, OuterRef, Subquery
from django.utils import timezone

from blackjack_api.api import idempotency
from blackjack_api.api.throttles import current_minute
from blackjack_api.core.database import (
    ON_POSTGRES,
    drop_broken_connection,
    fetch_all,
    first_line,
    read_clock,
    write_transaction,
)
from blackjack_api.core.models import IdempotencyRecord, RateCounter
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.times import to_milliseconds
from tables.engine.betting import has_bets
from tables.models import Event, Table
from tables.services.changes import force_overdue
from tables.services.opening import clear_idle_tables
from tables.services.operations import unseat_the_disabled
from tables.store.states import read_table

ROWS_AT_A_TIME = 2000
POLL_SECONDS = 0.1
TIDY_SECONDS = 60
RETRY_SECONDS = 0.5
RETRY_FAILED_TABLE_AFTER = timedelta(seconds=5)
_NOW = "statement_timestamp()" if ON_POSTGRES else "strftime('%%Y-%%m-%%d %%H:%%M:%%f', 'now')"
_DUE = f"SELECT id FROM tables_table WHERE wake_at <= {_NOW} ORDER BY wake_at LIMIT 100"

logger = logging.getLogger(__name__)


def tidy_up() -> bool:
    """Do one step of each chore. Returns whether there may be more to do."""
    with write_transaction():
        RateCounter.objects.filter(minute__lt=current_minute() - 1).delete()
        Session.objects.filter(expire_date__lt=timezone.now()).delete()
    unseat_the_disabled()
    return bool(clear_idle_tables() + _prune_idempotency_records() + _prune_events())


def _prune_idempotency_records() -> int:
    expired = IdempotencyRecord.objects.filter(created_at__lt=timezone.now() - idempotency.KEPT_FOR)
    oldest = list(expired.order_by("created_at").values_list("created_at", flat=True)[:ROWS_AT_A_TIME])
    if not oldest:
        return 0
    with write_transaction():
        return expired.filter(created_at__lte=oldest[-1]).delete()[0]


def _prune_events() -> int:
    before = to_milliseconds(timezone.now() - settings.EVENTS_KEPT_FOR)
    oldest = Event.objects.filter(table=OuterRef("pk")).order_by("number").values("at")[:1]
    tables = Table.objects.alias(oldest=Subquery(oldest)).filter(oldest__lt=before).values_list("pk", flat=True)
    return sum(_prune_events_of(table_id, before) for table_id in tables)


def _prune_events_of(table_id: str, before: int) -> int:
    """Only from the start, so no gap opens; and not those of an open round, whose log is still to be made of them."""
    state = read_table(table_id).state
    last_spare = state.first_event - 1 if state.in_round or has_bets(state) else state.version
    spare = Event.objects.filter(table=table_id, number__lte=last_spare)
    rows = spare.order_by("number").values_list("number", "at")[:ROWS_AT_A_TIME]
    if not (old := list(takewhile(lambda row: row[1] < before, rows))):
        return 0
    with write_transaction():
        return spare.filter(number__lte=old[-1][0]).delete()[0]


def sweep() -> int:
    """Force the deadlines that are due, one table in each transaction. Returns how many tables it took."""
    taken = 0
    for (table_id,) in fetch_all(_DUE):
        try:
            taken += force_overdue(table_id)
        except Exception:
            # One broken table must not hold up the rest. If the database is away, this update raises too.
            Table.objects.filter(pk=table_id).update(wake_at=timezone.now() + RETRY_FAILED_TABLE_AFTER)
            logger.exception("The deadline of table %s could not be applied", table_id)
    return taken


def overdue_seconds() -> float:
    """How far the earliest deadline of all lies in the past."""
    earliest = Table.objects.filter(wake_at__isnull=False).aggregate(earliest=Min("wake_at"))["earliest"]
    return max(0, read_clock() - to_milliseconds(earliest)) / 1000 if earliest else 0


class Clock:
    """Deadlines on one thread, and housekeeping on another, so that they never wait for it."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=job, name=job[0].__name__, daemon=True)
            for job in ((sweep, POLL_SECONDS, 0), (tidy_up, TIDY_SECONDS, POLL_SECONDS))
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def _repeat(self, step: Callable[[], int], idle_pause: float, busy_pause: float) -> None:
        while not self._stopping.is_set():
            pause = max(idle_pause, RETRY_SECONDS)
            try:
                drop_broken_connection()
                pause = busy_pause if step() else idle_pause
            except (OperationalError, InterfaceError, Refusal) as error:
                logger.warning("The clock waits for the database: %s", first_line(error))
            except Exception:
                logger.exception("The clock failed, and goes on")
            self._stopping.wait(pause)
        connection.close()
