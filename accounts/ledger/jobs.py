"""The scheduled job that pays a bonus to everyone."""

from accounts.ledger.services.bonuses import pay_bonuses
from blackjack_api.core.scheduler import Job

# The backfill's thread is nearly always idle, and a thread of its own would cost each worker a connection.
JOBS = [Job("bonuses", pay_bonuses, idle_pause=1, thread="backfill")]
