"""The gauges that are read from the database, since the scheduler may run in another process or not at all."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db import DatabaseError, InterfaceError
from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.models import App, AppEvent
from blackjack_api.core.db.connections import standby_missing, statement_timeout
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one, read_clock
from blackjack_api.core.last_backup import last_backup_at
from blackjack_api.core.metrics import JOB_STOPPED_AFTER
from blackjack_api.core.models import JobRun
from blackjack_api.core.scheduler import scheduled_jobs
from tables.audit.verdicts import latest_audit_result
from tables.play.services.deadlines import overdue_seconds

_STATEMENT_SECONDS = 3  # so that a frozen database is reported within Prometheus's time-out of ten seconds
_STARTED_AT = timezone.now()


def _silent_seconds() -> float:
    """Return for how long no job has succeeded on any node, or 0 if an idle scheduler may be silent for so long."""
    runs = JobRun.objects.filter(name__in=[job.name for job in scheduled_jobs()])
    silence = timezone.now() - (runs.aggregate(last=Max("succeeded_at"))["last"] or _STARTED_AT)
    return silence.total_seconds() if silence > JOB_STOPPED_AFTER else 0


class _WebhookAges(NamedTuple):
    undelivered: float
    unseen: float  # no scheduler has taken it up, although its receiver has asked for no pause


def _webhook_ages() -> _WebhookAges:
    """Return the oldest webhooks' ages in seconds. Each subquery reads one entry of an index, whatever the backlog."""
    times = AppEvent.objects.filter(app=OuterRef("pk")).values("at")
    apps = App.objects.filter(is_active=True, webhook_url__gt="").annotate(
        unseen=Subquery(times.filter(number=None).order_by("id")[:1]),
        due=Subquery(times.filter(due_at__isnull=False).order_by("due_at", "number")[:1]),
        failed=Subquery(times.filter(failure__gt="").order_by("number")[:1]),
    )
    now = oldest = oldest_unseen = read_clock()
    for app in apps.values("unseen", "due", "failed", "webhook_stopped_at", "webhook_paused_until"):
        oldest = min(oldest, *(app[kind] or now for kind in ("unseen", "due", "failed")))
        if app["webhook_stopped_at"] is None and app["webhook_paused_until"] <= now:
            oldest_unseen = min(oldest_unseen, app["unseen"] or now)
    return _WebhookAges((now - oldest) / 1000, (now - oldest_unseen) / 1000)


def clock_lag_seconds() -> float:
    """Return how far the scheduler is behind: with a deadline, with a new webhook, or with all of its jobs."""
    return max(overdue_seconds(), _webhook_ages().unseen, _silent_seconds())


def _unix_time(moment: datetime | None) -> float:
    """Return 0 for what has never happened, so that a rule about its age fires. A missing series would not."""
    return moment.timestamp() if moment else 0


def _read_gauges() -> Iterator[GaugeMetricFamily]:
    lag, oldest = clock_lag_seconds(), _webhook_ages().undelivered
    yield GaugeMetricFamily("blackjack_clock_lag_seconds", "How far the clock is behind with its work.", lag)
    yield GaugeMetricFamily("blackjack_webhook_oldest_seconds", "The age of the oldest undelivered webhook.", oldest)

    jobs = GaugeMetricFamily("blackjack_job_last_success_seconds", "As a Unix time; 0 for never.", labels=["job"])
    succeeded_at = dict(JobRun.objects.values_list("name", "succeeded_at"))
    for job in scheduled_jobs():
        jobs.add_metric([job.name], _unix_time(succeeded_at.get(job.name)))
    yield jobs

    if verdict := latest_audit_result():
        yield GaugeMetricFamily("blackjack_audit_sound", "1 if the last audit found no fault.", int(not verdict.faults))
    audited, backed_up = _unix_time(verdict.started_at if verdict else None), _unix_time(last_backup_at())
    yield GaugeMetricFamily("blackjack_audit_last_seconds", "The last audit's Unix time; 0 for never.", audited)
    yield GaugeMetricFamily("blackjack_backup_last_seconds", "The last backup's Unix time; 0 for never.", backed_up)


def _takes_writes() -> bool:
    is_read_only = ON_POSTGRES and fetch_one("SHOW transaction_read_only")[0] == "on"
    return not (is_read_only or standby_missing.is_set())


class DatabaseGauges(Collector):
    """While the database does not answer, only `blackjack_database_up` is given, since the others are unknown."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauges, is_up = [], False
        with suppress(DatabaseError, InterfaceError), statement_timeout(_STATEMENT_SECONDS):
            gauges, is_up = list(_read_gauges()), _takes_writes()
        yield GaugeMetricFamily("blackjack_database_up", "1 if the database answers and takes writes.", int(is_up))
        yield from gauges
