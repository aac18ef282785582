from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import App, AppEvent
from blackjack_api.core.db.connections import standby_missing
from blackjack_api.core.last_backup import record_backup
from blackjack_api.core.models import AuditVerdict, JobRun
from blackjack_api.core.scheduler import scheduled_jobs
from blackjack_api.server import health
from blackjack_api.values.times import to_milliseconds
from tables.audit.verdicts import audit_and_store
from tests.support.metrics import samples

JOB, LAG = "blackjack_job_last_success_seconds", "blackjack_clock_lag_seconds"


def about(seconds):
    return pytest.approx(seconds, abs=60)


@pytest.fixture
def gauges(db, client):
    JobRun.objects.create(name="deadlines", succeeded_at=timezone.now())
    return lambda: samples(client.get("/metrics", HTTP_HOST="localhost"))


def test_what_never_happened_has_the_time_0_and_no_verdict(gauges):
    times, now = ("blackjack_audit_last_seconds", "blackjack_backup_last_seconds"), timezone.now()
    JobRun.objects.create(name="a job of an earlier release", succeeded_at=now)
    found = gauges()
    never = {job.name: 0 for job in scheduled_jobs()}
    assert {key[1]: found[key] for key in found if key[0] == JOB} == never | {"deadlines": about(now.timestamp())}
    assert ([found[name] for name in times], "blackjack_audit_sound" in found) == ([0, 0], False)
    audit_and_store()
    record_backup()
    found = gauges()
    assert ([found[name] for name in times], found["blackjack_audit_sound"]) == ([about(now.timestamp())] * 2, 1)
    AuditVerdict.objects.update(faults=["Uneven"])
    assert gauges()["blackjack_audit_sound"] == 0


def test_a_database_without_its_standby_is_not_up(gauges, monkeypatch):
    assert gauges()["blackjack_database_up"] == 1
    monkeypatch.setattr(standby_missing, "is_set", lambda: True)
    assert gauges()["blackjack_database_up"] == 0


def test_a_silent_clock_lags_although_no_deadline_is_due(gauges, client):
    JobRun.objects.update(succeeded_at=timezone.now() - timedelta(minutes=2))
    assert gauges()[LAG] == 0
    JobRun.objects.update(succeeded_at=timezone.now() - timedelta(hours=1))
    record_backup()  # which shows nothing of the clock
    health._recent_clock_lag.cache_clear()
    assert gauges()[LAG] == about(3600)
    assert client.get("/readyz").json() == {"status": "ready", "clock_lag_seconds": about(3600)}


@pytest.mark.parametrize(
    ("of_event", "of_app", "oldest", "lag"),
    [
        ({}, {}, 600, 600),
        ({"number": 1, "due_at": 1}, {}, 600, 0),
        ({"number": 1, "due_at": 2**62, "failure": "Refused"}, {}, 600, 0),
        ({"number": 1, "failure": "Refused"}, {}, 600, 0),
        ({"number": 1, "acknowledged": True}, {}, 0, 0),
        ({}, {"webhook_paused_until": 2**62}, 600, 0),
        ({}, {"webhook_stopped_at": 1}, 600, 0),
        ({}, {"webhook_url": ""}, 0, 0),
        ({}, {"is_active": False}, 0, 0),
    ],
    ids=["unseen", "due", "to be retried", "given up", "delivered", "paused", "stopped", "no webhook", "disabled"],
)
def test_an_old_webhook_counts_until_it_is_delivered_and_is_lag_until_a_clock_sees_it(
    gauges, app, of_event, of_app, oldest, lag
):
    App.objects.update(**{"webhook_url": "https://example.org/hook"} | of_app)
    event, now = {"app": App.objects.get(), "type": "x", "data": {}}, to_milliseconds(timezone.now())
    AppEvent.objects.create(at=now - 600_000, **event | of_event)
    AppEvent.objects.create(at=now, number=2, due_at=now, **event)
    found = gauges()
    assert (found["blackjack_webhook_oldest_seconds"], found[LAG]) == (about(oldest), about(lag))
