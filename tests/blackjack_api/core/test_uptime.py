"""Which gaps between a worker's checks are outages, and which checks are written."""

import pytest

from blackjack_api.core import uptime
from blackjack_api.core.models import Heartbeat, Outage


@pytest.fixture(autouse=True)
def last_beat_at_1000(db, monkeypatch):
    monkeypatch.setattr(uptime, "_unwritten", {})
    Heartbeat.objects.update_or_create(pk=1, defaults={"beat_at": 1000})


def check(worker, *instants, must_beat=False):
    for now in instants:
        worker.check(uptime.Reading(now, Heartbeat.objects.get().beat_at, None, False), must_beat=must_beat)
    return Heartbeat.objects.get().beat_at, list(Outage.objects.values_list("began", "ended"))


def test_a_quiet_spell_is_no_outage_and_writes_nothing():
    worker = uptime.WorkerUptime()
    assert check(worker, *range(1600, 10_000, 600)) == (1000, [])
    assert check(worker, 10_000, must_beat=True) == (10_000, [])
    assert uptime.counted_until(10_000) == 1000  # no instant counts until two beats have followed it


def test_a_gap_in_a_quiet_spell_is_an_outage_from_the_last_check():
    assert check(uptime.WorkerUptime(), 1600, 2200, 2800, 3900) == (3900, [(2800, 3900)])


def test_a_worker_that_starts_takes_all_the_time_since_the_last_beat_for_an_outage():
    assert check(uptime.WorkerUptime(), 9000) == (9000, [(1000, 9000)])


def test_a_gap_that_another_workers_beats_fill_is_no_outage():
    stalled, healthy = uptime.WorkerUptime(), uptime.WorkerUptime()
    check(stalled, 1100)
    check(healthy, 1600, 2200, 2800, must_beat=True)
    assert check(stalled, 3000) == (2800, [])
