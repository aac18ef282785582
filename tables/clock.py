"""The deadline task. Any number may run at once: each table is taken under its lock, and checked again there."""

import logging
import threading
import time
from datetime import timedelta

from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.db.models.functions import Now
from django.utils import timezone

from blackjack_api.core.refusal import Refusal
from tables.housekeeping import tidy_up
from tables.models import Table
from tables.services.changes import force_overdue

POLL_SECONDS = 0.1
TIDY_SECONDS = 60
RETRY_FAILED_TABLE_AFTER = timedelta(seconds=5)
_TABLES_PER_SWEEP = 100

logger = logging.getLogger(__name__)


def sweep() -> int:
    """Force the deadlines that are due, one table in each transaction. Returns how many tables it took."""
    due = Table.objects.filter(wake_at__lte=Now()).order_by("wake_at").values_list("pk", flat=True)
    taken = 0
    for table_id in due[:_TABLES_PER_SWEEP]:
        try:
            taken += force_overdue(table_id)
        except Exception:
            # One broken table must not hold up the rest. If the database is away, this update raises too.
            Table.objects.filter(pk=table_id).update(wake_at=timezone.now() + RETRY_FAILED_TABLE_AFTER)
            logger.exception("The deadline of table %s could not be applied", table_id)
    return taken


class Clock:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._thread = threading.Thread(target=self.run, name="clock", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self.stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def run(self) -> None:
        tidy_at = 0.0
        while not self.stopping.is_set():
            pause = POLL_SECONDS
            try:
                if sweep():
                    pause = 0
                if time.monotonic() >= tidy_at:
                    tidy_at = time.monotonic() + TIDY_SECONDS  # also if it fails
                    if tidy_up():
                        tidy_at = time.monotonic() + POLL_SECONDS
            except (OperationalError, InterfaceError, Refusal) as error:
                logger.warning("The clock waits for the database: %s", str(error).partition("\n")[0])
                pause = 0.5
            except Exception:
                logger.exception("The clock failed, and goes on")
                pause = 0.5
            close_old_connections()
            self.stopping.wait(pause)
        connection.close()
