import signal
import threading
from typing import Any

from django.core.management.base import BaseCommand

from blackjack_api.core.db.preflight import require_migrated_database
from blackjack_api.core.db.standby import StandbyMonitor
from blackjack_api.core.scheduler import Scheduler, scheduled_jobs
from blackjack_api.core.uptime import watch_database
from tables.play.services.reseeding import notice_replaced_database


class Command(BaseCommand):
    help = "Run only the scheduled jobs: deadlines, webhooks, statistics and clean-up. Several may run at once."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated_database()
        notice_replaced_database()
        stops = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, stops)
        StandbyMonitor().start()
        threading.Thread(target=watch_database, name="watch", daemon=True).start()
        scheduler = Scheduler(scheduled_jobs())
        scheduler.start()
        self.stdout.write("The clock is running.")
        self.stdout.flush()
        signal.sigwait(stops)
        scheduler.stop()
