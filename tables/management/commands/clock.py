import signal
from typing import Any

from django.core.management.base import BaseCommand

from blackjack_api.core.db.preflight import require_migrated_database
from blackjack_api.core.db.standby import StandbyMonitor
from tables.play.services.deadlines import Clock
from tables.play.services.reseeding import notice_replaced_database


class Command(BaseCommand):
    help = "Run the clock alone: deadlines, webhooks, tracking and housekeeping. Several may run at once."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated_database()
        notice_replaced_database()
        stops = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, stops)
        StandbyMonitor().start()
        clock = Clock()
        clock.start()
        self.stdout.write("The clock is running.")
        self.stdout.flush()
        signal.sigwait(stops)
        clock.stop()
