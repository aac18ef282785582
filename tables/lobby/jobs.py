"""The scheduled jobs that close and delete tables which nobody uses."""

from blackjack_api.core.scheduler import Job
from tables.lobby.services.clearing import clear_idle_tables, purge_cleared_tables
from tables.lobby.services.private import close_unused_tables

JOBS = [
    Job("idle_practice_tables", clear_idle_tables),
    Job("unused_private_tables", close_unused_tables),
    Job("cleared_tables", purge_cleared_tables),
]
