"""The scheduled jobs for play: applying deadlines, and pruning old events."""

from blackjack_api.core.db.connections import STATEMENT_SECONDS
from blackjack_api.core.scheduler import Job
from tables.play.services.deadlines import Deadlines
from tables.play.services.event_pruning import prune_events

JOBS = [
    Job("deadlines", Deadlines().sweep, 0.1, thread="deadlines", busy_pause=0, statement_seconds=STATEMENT_SECONDS),
    Job("old_events", prune_events),
]
