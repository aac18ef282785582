from blackjack_api.core.db import purging
from blackjack_api.core.scheduler import HOUSEKEEPING, scheduled_jobs


def tidy_up():
    """Run one step of each housekeeping job. Returns whether any found work."""
    return bool(sum(job.step() for job in scheduled_jobs() if job.thread == HOUSEKEEPING))


def shrink_batches(monkeypatch, rows=2):
    """Each step of a purge then deletes one batch of so many rows."""
    monkeypatch.setattr(purging, "BATCHES_PER_STEP", 1)
    for module in ("blackjack_api.core.jobs", "accounts.players.jobs", "tables.lobby.services.clearing"):
        monkeypatch.setattr(f"{module}.in_batches", lambda found, column, *_: purging.in_batches(found, column, rows))
