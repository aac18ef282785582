"""The scheduled jobs that keep the statistics up to date."""

from blackjack_api.core.scheduler import Job
from tables.stats.services.grader import grade_rounds
from tables.stats.services.visit_backfill import backfill_visits

JOBS = [
    # Without the jitter, workers that started together would always grade together.
    Job("grading", grade_rounds, idle_pause=1.5, thread="grading", jitter=0.9),
    Job("backfill", backfill_visits, idle_pause=2, thread="backfill"),
]
