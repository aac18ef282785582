"""Runs the service's background jobs. The manual and the command `blackjack clock` call this the clock.

Each feature lists its jobs in a `jobs` module. Any number of schedulers may run at once, so a job must be safe to run
beside itself.
"""

import logging
import random
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from blackjack_api.core.db.connections import SLOW_STATEMENT_SECONDS, standby_missing, statement_timeout
from blackjack_api.core.db.sql import drop_broken_connection, first_line
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import JobRun
from blackjack_api.values.errors import ServiceError

HOUSEKEEPING = "housekeeping"
RETRY_SECONDS = 0.5
RECORD_SECONDS = 30  # a job's last success is stored no more often than this
STOP_SECONDS = 2

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    name: str
    step: Callable[[], int]  # does a small amount of work, and returns 0 if it found none
    idle_pause: float = 60
    # Jobs that name the same thread take turns on it. Each thread keeps a database connection; see settings.py.
    thread: str = HOUSEKEEPING
    busy_pause: float = 0.1
    jitter: float = 0  # seconds by which the idle pause varies at random
    statement_seconds: float = SLOW_STATEMENT_SECONDS


def scheduled_jobs() -> list[Job]:
    return [job for path in settings.SCHEDULED_JOBS for job in import_string(path)]


class Scheduler:
    def __init__(self, jobs: list[Job]) -> None:
        self._stopping = threading.Event()
        self._recorded_at: dict[str, float] = {}
        by_thread = {job.thread: [each for each in jobs if each.thread == job.thread] for job in jobs}
        self._threads = [
            threading.Thread(target=self._take_turns, args=[shared], name=name, daemon=True)
            for name, shared in by_thread.items()
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Stop the threads. One that is stuck on the database is abandoned, and its transaction never commits."""
        self._stopping.set()
        give_up_at = time.monotonic() + STOP_SECONDS
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(max(0, give_up_at - time.monotonic()))

    def _take_turns(self, jobs: list[Job]) -> None:
        due_at = dict.fromkeys(jobs, 0.0)
        while not self._stopping.wait(min(due_at.values()) - time.monotonic()):
            job = min(jobs, key=due_at.__getitem__)
            pause = RETRY_SECONDS if standby_missing.is_set() else self._run(job)  # no commit without a standby
            due_at[job] = time.monotonic() + pause
        connection.close()

    def _run(self, job: Job) -> float:
        """Run one step, and return the pause before the next. An error is logged, and stops no other job."""
        try:
            drop_broken_connection()
            with statement_timeout(job.statement_seconds):
                found_work = job.step()
                self._record_success(job)
            return job.busy_pause if found_work else job.idle_pause + random.uniform(-job.jitter, job.jitter)
        except (OperationalError, InterfaceError, ServiceError) as error:
            logger.warning("The clock waits for the database: %s", first_line(error))
        except Exception:
            logger.exception("The clock's job %s failed, and will be tried again", job.name)
        return max(job.idle_pause, RETRY_SECONDS)

    def _record_success(self, job: Job) -> None:
        if time.monotonic() >= self._recorded_at.get(job.name, -RECORD_SECONDS) + RECORD_SECONDS:
            with write_transaction():
                JobRun.objects.update_or_create(name=job.name, defaults={"succeeded_at": timezone.now()})
            self._recorded_at[job.name] = time.monotonic()
