import threading

import pytest

from tables.play.services import deadlines
from tests.support.servers import eventually

STEPS = {"grading": "grade_rounds", "backfill": "fill_in_visits", "erasure": "erase_names", "housekeeping": "tidy_up"}


@pytest.fixture
def calls(monkeypatch):
    """The names of the jobs that have run. No job touches the database, and each always finds work."""
    names = []
    monkeypatch.setattr(deadlines.Deadlines, "sweep", lambda self: 0)
    monkeypatch.setattr(deadlines.Sender, "step", lambda self: 0)
    for name, step in STEPS.items():
        monkeypatch.setattr(deadlines, step, lambda name=name: not names.append(name))
    return names


@pytest.mark.parametrize("broken", ["grading", "backfill", "erasure"])
def test_a_job_that_fails_and_then_hangs_is_logged_and_stops_no_other(calls, monkeypatch, caplog, broken):
    has_failed, is_retried, may_end = threading.Event(), threading.Event(), threading.Event()

    def step():
        if not has_failed.is_set():
            has_failed.set()
            raise ZeroDivisionError
        is_retried.set()
        may_end.wait()

    monkeypatch.setattr(deadlines, STEPS[broken], step)
    running = deadlines.Clock()
    running.start()
    try:
        eventually(is_retried.is_set)
        calls.clear()
        eventually(lambda: set(calls) == STEPS.keys() - {broken})
    finally:
        may_end.set()
        running.stop()
    (record,) = caplog.records
    assert (broken in record.message, record.exc_info[0]) == (True, ZeroDivisionError)
