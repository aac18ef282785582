"""Records when the last backup was made, so that the admin can say when it is old."""

from contextlib import suppress
from datetime import datetime

from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone

from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import JobRun

BACKUP = "backup"  # its name among the job runs, though a timer runs it and not the scheduler


def record_backup() -> None:
    """Store the time if that is possible. A standby, or an earlier release's database, can still be backed up."""
    with suppress(DatabaseError, InterfaceError), write_transaction():
        if ON_POSTGRES:
            with connection.cursor() as cursor:
                cursor.execute("SET LOCAL synchronous_commit = local")  # a missing standby must not hang the command
        JobRun.objects.update_or_create(name=BACKUP, defaults={"succeeded_at": timezone.now()})


def last_backup_at() -> datetime | None:
    return JobRun.objects.filter(name=BACKUP).values_list("succeeded_at", flat=True).first()
