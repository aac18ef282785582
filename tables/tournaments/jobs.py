"""The scheduled job that starts tournaments, seats their stages, and settles them."""

from blackjack_api.core.scheduler import Job
from tables.tournaments.services.progress import run_tournaments

JOBS = [Job("tournaments", run_tournaments, idle_pause=0.3, thread="backfill", busy_pause=0.02, quiet_pause=3)]
