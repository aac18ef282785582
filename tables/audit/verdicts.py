"""The audit reads everything, so pages show the verdict that it last stored."""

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


def latest_verdict() -> AuditVerdict | None:
    """For admin/audit_verdict.html."""
    return AuditVerdict.objects.order_by("started_at").last()
