"""The scheduled jobs for play: applying deadlines and new seasons, and pruning old events."""

from blackjack_api.core.db.connections import STATEMENT_SECONDS
from blackjack_api.core.scheduler import Job
from tables.play.services.deadlines import Deadlines
from tables.play.services.event_pruning import prune_events
from tables.play.services.season_change import apply_seasons

JOBS = [
    Job("deadlines", Deadlines().sweep, 0.1, thread="deadlines", busy_pause=0, statement_seconds=STATEMENT_SECONDS),
    Job("old_events", prune_events),
    Job("seasons", apply_seasons, idle_pause=0.5, thread="backfill"),  # beside the bonuses, which wait for it
]
