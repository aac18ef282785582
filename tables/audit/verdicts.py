"""Stores the audit's result. An audit reads the whole database, so the admin's pages show the last stored one."""

from django.utils import timezone

from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import AuditVerdict
from tables.audit import run_audit


def audit_and_store() -> list[str]:
    started_at = timezone.now()
    faults = run_audit()
    with write_transaction():
        AuditVerdict.objects.filter(started_at__lt=started_at).delete()
        AuditVerdict.objects.create(started_at=started_at, faults=faults)
    return faults


def latest_audit_result() -> AuditVerdict | None:
    """Return the last stored result, which admin/audit_verdict.html shows."""
    return AuditVerdict.objects.order_by("started_at").last()
