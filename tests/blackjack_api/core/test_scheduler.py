import math
import threading
from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from blackjack_api.core import activity
from blackjack_api.core.models import JobRun
from blackjack_api.core.scheduler import Job, Scheduler, scheduled_jobs
from tests.support.servers import eventually


@pytest.fixture
def succeeded(monkeypatch):
    """The names of the jobs whose success was recorded. No job then touches the database."""
    names = set()
    monkeypatch.setattr(Scheduler, "_record_success", lambda self, job: names.add(job.name))
    return names


@contextmanager
def running(*jobs):
    scheduler = Scheduler(list(jobs))
    scheduler.start()
    try:
        yield
    finally:
        scheduler.stop()


def test_a_job_that_fails_is_logged_and_the_others_on_its_thread_go_on(succeeded, caplog):
    with running(Job("broken", lambda: 1 // 0), Job("sound", lambda: 0)):
        eventually(lambda: succeeded)
    (record,) = caplog.records
    assert (succeeded, "broken" in record.message, record.exc_info[0]) == ({"sound"}, True, ZeroDivisionError)


def test_a_job_that_hangs_stops_no_other_thread(succeeded):
    may_end = threading.Event()
    with running(Job("stuck", may_end.wait, thread="own"), Job("sound", lambda: 0)):
        assert eventually(lambda: succeeded.copy()) == {"sound"}
        may_end.set()


def test_a_success_is_stored_and_a_failure_is_not(db):
    scheduler = Scheduler([])
    for job in (Job("broken", lambda: 1 // 0), Job("sound", lambda: 0)):
        scheduler._run(job)
    assert list(JobRun.objects.values_list("name", flat=True)) == ["sound"]


def test_no_two_jobs_have_one_name():
    assert len({job.name for job in scheduled_jobs()}) == len(scheduled_jobs())


def test_while_nothing_is_written_a_job_waits_for_its_quiet_pause_or_a_change(succeeded, monkeypatch):
    monkeypatch.setattr(activity, "_used_at", -math.inf)
    monkeypatch.setattr(activity, "_changing_until", -math.inf)
    resting, polling = Mock(return_value=0), Mock(return_value=0)
    with running(Job("resting", resting, idle_pause=0.001), Job("polling", polling, 0.001, quiet_pause=0.01)):
        eventually(lambda: polling.call_count > 5)
        assert resting.call_count == 1
        activity.note_change()
        eventually(lambda: resting.call_count == 2)


def test_later_successes_are_stored_together_with_their_own_times(monkeypatch):
    stored = []
    monkeypatch.setattr("blackjack_api.core.scheduler.RECORD_SECONDS", 0.05)
    monkeypatch.setattr("blackjack_api.core.scheduler._store_successes", stored.append)
    with running(*(Job(name, lambda: 0, 0.001, quiet_pause=0) for name in "ab"), Job("once", lambda: 0)):
        eventually(lambda: [set(each) for each in stored].count({"a", "b"}) > 1)
    times = [each["a"] for each in stored if "a" in each]
    assert (times == sorted(times), times[0] < times[-1], sum("once" in each for each in stored)) == (True, True, 2)
