"""Sending apps' webhooks from a queue in the database. No lock is held while waiting for a receiver.

Any number of senders may run. Each leases the events that it sends, and they fall due again if it dies.
"""

import logging
import random
import time
from collections import Counter
from concurrent.futures import Future
from functools import cached_property
from http import HTTPStatus
from typing import NamedTuple

from django.db.models import F, QuerySet

from accounts.integrations.services.feed import number_events, shown
from accounts.integrations.services.webhook_http import RESPONSE_SECONDS, Outcome, WebhookClient
from accounts.models import UNDELIVERED, App, AppEvent
from blackjack_api.core.db.sql import fetch_all, read_clock
from blackjack_api.core.db.transactions import write_transaction

LEASE_SECONDS = 2 * RESPONSE_SECONDS
RETRY_DELAYS = (2, 5, 15, 60, 300, 900, 1800, 3600, 7200, 10_800, 14_400, 21_600, 28_800)  # seconds; a day in all
JITTER = 0.2  # a pause grows by up to this share, so that events which failed together do not come back together
MAX_IN_FLIGHT = 32  # for one app
REST_SECONDS = 1  # after a failure, so that a dead receiver costs little however many events wait for it
THROTTLE_SECONDS = 5  # how long an overloaded receiver gets no requests, unless it names a time itself
LOG_SECONDS = 60  # between two lines about one app's failures
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_BATCH_SIZE = 2000  # events updated in one transaction, so that moves are not held up for long

_APPS_WITH_WORK = """
    SELECT id, webhook_url, webhook_secret, CASE WHEN old_webhook_secret_until > %s THEN old_webhook_secret END
    FROM accounts_app app
    WHERE is_active AND webhook_url <> '' AND webhook_stopped_at IS NULL AND webhook_paused_until <= %s AND (
        EXISTS (SELECT 1 FROM accounts_appevent WHERE app_id = app.id AND number IS NULL)
        OR EXISTS (SELECT 1 FROM accounts_appevent WHERE app_id = app.id AND due_at <= %s)
    )
"""

logger = logging.getLogger(__name__)


def _update_undelivered(events: QuerySet[AppEvent], **values: object) -> int:
    ids, count = list(events.filter(UNDELIVERED).values_list("pk", flat=True)), 0
    for start in range(0, len(ids), _BATCH_SIZE):
        with write_transaction():
            count += AppEvent.objects.filter(UNDELIVERED, pk__in=ids[start : start + _BATCH_SIZE]).update(**values)
    return count


def send_again(events: QuerySet[AppEvent]) -> int:
    """Make the undelivered ones among these webhooks due now, with a whole day of retries. Return how many."""
    return _update_undelivered(events, due_at=read_clock(), earlier_attempts=F("attempts"))


def dismiss(events: QuerySet[AppEvent]) -> int:
    """Stop trying to deliver these webhooks, and return how many. They then count as never having had one."""
    return _update_undelivered(events, due_at=None, failure="")


def resume(app_id: int) -> None:
    """Undo a stop or a pause that the receiver asked for."""
    App.objects.filter(pk=app_id).update(webhook_stopped_at=None, webhook_paused_until=0)


class _Attempt(NamedTuple):
    event: AppEvent
    url: str


class _FailureLog:
    """Logs an app's first failure at once, and sums up those that follow, so a dead receiver cannot flood the log."""

    def __init__(self) -> None:
        self._unlogged: dict[int, Counter[str]] = {}
        self._logged_at: dict[int, float] = {}

    def add(self, app_id: int, failure: str) -> None:
        self._unlogged.setdefault(app_id, Counter())[failure] += 1

    def flush(self) -> None:
        now = time.monotonic()
        for app_id in list(self._unlogged):
            if app_id not in self._logged_at or now - self._logged_at[app_id] >= LOG_SECONDS:
                self._logged_at[app_id] = now
                fields = {"app": app_id, "failures": dict(self._unlogged.pop(app_id))}
                logger.warning("Webhooks of app %s failed", app_id, extra={"fields": fields})


class Sender:
    def __init__(self) -> None:
        self._in_flight: dict[Future[Outcome], _Attempt] = {}
        self._resting_until: dict[int, float] = {}
        self._log = _FailureLog()

    @cached_property
    def _client(self) -> WebhookClient:
        return WebhookClient()

    def step(self) -> int:
        """Record finished attempts and send the webhooks that are due. Return how many are in flight."""
        self._record_outcomes()
        self._log.flush()
        counts, now = Counter(each.event.app_id for each in self._in_flight.values()), time.time_ns() // 1_000_000
        for app_id, url, secret, old_secret in fetch_all(_APPS_WITH_WORK, [now] * 3):
            number_events(app_id)
            if time.monotonic() >= self._resting_until.get(app_id, 0):
                secrets = [secret, old_secret] if old_secret else [secret]
                events = _lease(app_id, MAX_IN_FLIGHT - counts[app_id])
                for event, content in zip(events, shown(events), strict=True):
                    future = self._client.post(url, secrets, f"{app_id}-{event.number}", content)
                    self._in_flight[future] = _Attempt(event, url)
        return len(self._in_flight)

    def _record_outcomes(self) -> None:
        if not (done := [future for future in self._in_flight if future.done()]):
            return
        delivered = [self._in_flight[future].event for future in done if not future.result().failure]
        failed = [(self._in_flight[future], future.result()) for future in done if future.result().failure]
        now = read_clock()
        with write_transaction():
            for attempt, outcome in sorted(failed, key=lambda each: each[0].event.pk):
                _schedule_retry(attempt.event, outcome, now)
            taken = AppEvent.objects.filter(pk__in=[event.pk for event in delivered])
            taken.update(due_at=None, failure="", acknowledged=True)
            for attempt, outcome in sorted(failed, key=lambda each: each[0].event.app_id):
                _stop_or_pause(attempt, outcome, now)
        for attempt, outcome in failed:
            self._log.add(attempt.event.app_id, outcome.failure)
        for app_id in {attempt.event.app_id for attempt, _ in failed} - {event.app_id for event in delivered}:
            self._resting_until[app_id] = time.monotonic() + REST_SECONDS
        for future in done:
            del self._in_flight[future]


def _schedule_retry(event: AppEvent, outcome: Outcome, now: int) -> None:
    due_at, retries = None, event.attempts - event.earlier_attempts
    if retries < len(RETRY_DELAYS):
        pause = max(RETRY_DELAYS[retries], outcome.retry_after)
        due_at = now + round(1000 * pause * random.uniform(1, 1 + JITTER))
    still_ours = AppEvent.objects.filter(pk=event.pk, due_at=event.due_at)
    still_ours.update(due_at=due_at, attempts=event.attempts + 1, failure=(outcome.failure + outcome.detail)[:200])


def _stop_or_pause(attempt: _Attempt, outcome: Outcome, now: int) -> None:
    """Obey a response that asks for a stop or a pause. It is stored on the app, so that every sender sees it."""
    app_id = attempt.event.app_id
    app = App.objects.filter(pk=app_id, webhook_url=attempt.url)  # not if it has a new address by now
    if outcome.status == HTTPStatus.GONE:
        if app.filter(webhook_stopped_at=None).update(webhook_stopped_at=now):
            message = "The webhooks of app %s are stopped, since its receiver answered 410. Resume them in the admin"
            logger.error(message, app_id, extra={"fields": {"app": app_id}})
    elif outcome.status in _OVERLOADED or (outcome.status == HTTPStatus.SERVICE_UNAVAILABLE and outcome.retry_after):
        until = now + round(1000 * (outcome.retry_after or THROTTLE_SECONDS))
        app.filter(webhook_paused_until__lt=until).update(webhook_paused_until=until)


def _lease(app_id: int, limit: int) -> list[AppEvent]:
    if not limit:
        return []
    with write_transaction():
        due = AppEvent.objects.filter(app=app_id, due_at__lte=(now := read_clock())).order_by("due_at", "number")
        events = list(due.select_for_update(skip_locked=True)[:limit])
        for event in events:
            event.due_at = now + 1000 * LEASE_SECONDS
        AppEvent.objects.filter(pk__in=[event.pk for event in events]).update(due_at=now + 1000 * LEASE_SECONDS)
    return events
