"""The scheduled job that audits once a day."""

import logging
from datetime import timedelta

from django.utils import timezone

from blackjack_api.core.db.connections import statement_timeout
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import AuditVerdict, JobRun
from blackjack_api.core.scheduler import Job
from tables.audit.verdicts import audit_and_store

AUDIT_EVERY = timedelta(days=1)
LEASE = timedelta(hours=3)  # no other node begins an audit for this long; one that was cut short is then tried again
_LEASE_ROW = "audit_began"  # its name among the job runs

logger = logging.getLogger(__name__)


def _take_lease() -> bool:
    """Return whether this process is the one that audits. No lock is held while it does."""
    now = timezone.now()
    with write_transaction():
        _, is_first = JobRun.objects.get_or_create(name=_LEASE_ROW, defaults={"succeeded_at": now})
        expired = JobRun.objects.filter(name=_LEASE_ROW, succeeded_at__lte=now - LEASE)
        return is_first or bool(expired.update(succeeded_at=now))


def audit_if_due() -> int:
    """Audit, unless anyone has done so within a day. Return how many audits ran."""
    if AuditVerdict.objects.filter(started_at__gt=timezone.now() - AUDIT_EVERY).exists() or not _take_lease():
        return 0
    with statement_timeout(LEASE.total_seconds()):  # one statement may read the whole ledger
        if audit_and_store():
            logger.error("The daily audit found faults. The admin's report and `blackjack audit` list them")
    return 1


AUDIT_JOB = Job("audit", audit_if_due, thread="audit")  # it may take minutes, and no other job may wait for that
JOBS = [AUDIT_JOB]
