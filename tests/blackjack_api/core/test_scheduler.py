import threading
from contextlib import contextmanager

import pytest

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
