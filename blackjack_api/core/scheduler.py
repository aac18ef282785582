"""Runs the service's background jobs. The manual and the command `blackjack clock` call this the clock.

Each feature lists its jobs in a `jobs` module. Any number of schedulers may run at once, so a job must be safe to run
beside itself. While nothing is written to the database, a job that finds no work runs only once in its quiet pause.
"""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from blackjack_api.core import activity
from blackjack_api.core.db.connections import SLOW_STATEMENT_SECONDS, standby_missing, statement_timeout
from blackjack_api.core.db.sql import drop_broken_connection, first_line
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import JobRun
from blackjack_api.values.errors import ServiceError

HOUSEKEEPING = "housekeeping"
RETRY_SECONDS = 0.5
RECORD_SECONDS = 60  # the jobs' last successes are stored together, this often
FOLLOW_UP_SECONDS = (
    10  # after finding work or failing, a job keeps its idle pause for so long, since retries may follow
)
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
    quiet_pause: float = 60  # the longest that it is put off for, while nothing is written


def scheduled_jobs() -> list[Job]:
    return [job for path in settings.SCHEDULED_JOBS for job in import_string(path)]


class Scheduler:
    def __init__(self, jobs: list[Job]) -> None:
        self._stopping = threading.Event()
        self._succeeded_at: dict[str, datetime] = {}
        self._follow_up_until: dict[str, float] = {}
        by_thread = {job.thread: [each for each in jobs if each.thread == job.thread] for job in jobs}
        self._threads = [
            threading.Thread(target=self._take_turns, args=[shared], name=name, daemon=True)
            for name, shared in by_thread.items()
        ]
        self._threads.append(threading.Thread(target=self._keep_recording, name="job records", daemon=True))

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
        due_at, ran_at = dict.fromkeys(jobs, 0.0), dict.fromkeys(jobs, -math.inf)
        while not self._stopping.wait(min(due_at.values()) - time.monotonic()):
            job = min(jobs, key=due_at.__getitem__)
            is_following_up = ran_at[job] < self._follow_up_until.get(job.name, -math.inf)
            if standby_missing.is_set():  # no commit without a standby
                pause = RETRY_SECONDS
            elif is_following_up or activity.should_poll(ran_at[job], job.quiet_pause):
                ran_at[job] = time.monotonic()
                pause = self._run(job)
            else:
                pause = min(job.idle_pause, RETRY_SECONDS)
            due_at[job] = time.monotonic() + pause
        connection.close()

    def _run(self, job: Job) -> float:
        """Run one step, and return the pause before the next. An error is logged, and stops no other job."""
        pause = max(job.idle_pause, RETRY_SECONDS)
        with _logging_errors(f"job {job.name}"), statement_timeout(job.statement_seconds):
            drop_broken_connection()
            found_work = job.step()
            self._record_success(job)
            if not found_work:
                return job.idle_pause + random.uniform(-job.jitter, job.jitter)
            pause = job.busy_pause
        self._follow_up_until[job.name] = time.monotonic() + FOLLOW_UP_SECONDS
        return pause

    def _record_success(self, job: Job) -> None:
        """Store a job's first success at once, and leave later ones to `_keep_recording`."""
        if job.name not in self._succeeded_at:
            _store_successes({job.name: timezone.now()})
        self._succeeded_at[job.name] = timezone.now()

    def _keep_recording(self) -> None:
        """Store the successes on the full minute. Every write wakes all processes, so they all write at one time."""
        stored: dict[str, datetime] = {}
        while not self._stopping.wait(RECORD_SECONDS - time.time() % RECORD_SECONDS):
            new = dict(self._succeeded_at.copy().items() - stored.items())
            if new and not standby_missing.is_set():
                with _logging_errors("record of its jobs"), statement_timeout(SLOW_STATEMENT_SECONDS):
                    try:
                        _store_successes(new)
                    finally:
                        connection.close()  # the pool has no connection to spare for good
                    stored |= new


def _store_successes(times: dict[str, datetime]) -> None:
    runs = [JobRun(name=name, succeeded_at=at) for name, at in sorted(times.items())]  # one order, so no deadlock
    with write_transaction():
        JobRun.objects.bulk_create(runs, update_conflicts=True, unique_fields=["name"], update_fields=["succeeded_at"])


@contextmanager
def _logging_errors(what: str) -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError, ServiceError) as error:
        logger.warning("The clock waits for the database: %s", first_line(error))
    except Exception:
        logger.exception("The clock's %s failed, and will be tried again", what)
