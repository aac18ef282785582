"""`blackjack`, but it looks for housekeeping every second, so that the benchmark need not wait a minute for it."""

import sys

import django

from blackjack_api.cli import main

if __name__ == "__main__":
    django.setup()
    from blackjack_api.core import scheduler

    jobs = [job._replace(idle_pause=min(job.idle_pause, 1)) for job in scheduler.scheduled_jobs()]
    scheduler.scheduled_jobs = lambda: jobs
    sys.exit(main())
