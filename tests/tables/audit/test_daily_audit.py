from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.db.models import F

from blackjack_api.core.models import AuditVerdict, JobRun
from tables.audit import jobs
from tables.models import Table
from tests.support.callers import sit_and_bet


def let_pass(**time):
    AuditVerdict.objects.update(started_at=F("started_at") - timedelta(**time))
    JobRun.objects.update(succeeded_at=F("succeeded_at") - timedelta(**time))


def test_it_runs_once_a_day_and_its_faults_reach_the_log_and_the_first_page(operator, player, caplog):
    sit_and_bet(player.open_table("KD 9S QD 9H"), player)
    assert [jobs.audit_if_due(), jobs.audit_if_due(), AuditVerdict.objects.get().faults] == [1, 0, []]
    Table.objects.update(name="Damaged")
    let_pass(hours=23)
    assert jobs.audit_if_due() == 0
    let_pass(hours=1)
    assert (jobs.audit_if_due(), "The daily audit found faults" in caplog.text) == (1, True)
    assert "found 1 fault." in operator.get("/admin/").text


def test_one_that_was_cut_short_is_tried_again_when_its_lease_ends(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "audit_and_store", lambda: 1 // 0)
        with pytest.raises(ZeroDivisionError):
            jobs.audit_if_due()
    let_pass(hours=2)
    assert jobs.audit_if_due() == 0
    let_pass(hours=1)
    assert jobs.audit_if_due() == 1


@pytest.mark.postgres
def test_of_schedulers_that_look_together_one_audits(committing_db):
    together = Barrier(4)

    def look(_):
        try:
            connection.ensure_connection()
            together.wait(60)
            return jobs.audit_if_due()
        finally:
            connection.close()

    AuditVerdict.objects.all().delete()
    JobRun.objects.all().delete()
    with ThreadPoolExecutor(4) as threads:
        for _day in range(2):  # the first makes the lease's row, and the second takes it over
            assert sorted(threads.map(look, range(4))) == [0, 0, 0, 1]
            let_pass(days=1)
