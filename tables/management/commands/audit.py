from typing import Any

from django.core.management.base import BaseCommand

from blackjack_api.core.db.preflight import describe_database, require_migrated_database
from tables.audit.verdicts import audit_and_store


class Command(BaseCommand):
    help = "Check the ledger, stakes, payments, rows and events. Play can go on meanwhile."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated_database()
        faults = audit_and_store()
        if options["verbosity"]:  # not on standard output, where scripts expect only the faults and the verdict
            self.stderr.write(f"Audited {describe_database()}.", style_func=str)
        if faults:
            self.stdout.write("\n".join([*faults, "The books are NOT sound."]))
            raise SystemExit(1)
        self.stdout.write("The books are sound.")
