from typing import Any

from django.core.management.base import BaseCommand

from blackjack_api.core.preflight import require_migrated_database
from tables.audit.verdicts import audit_and_store


class Command(BaseCommand):
    help = "Prove the books: the ledger, stakes, payments, rows and events. Play can go on meanwhile."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated_database()
        if faults := audit_and_store():
            self.stdout.write("\n".join([*faults, "The books are NOT sound."]))
            raise SystemExit(1)
        self.stdout.write("The books are sound.")
