"""When a race really ends. Maintenance moves its end, and so does an outage that covers it."""

from blackjack_api.core import uptime
from blackjack_api.core.db.sql import in_milliseconds
from blackjack_api.core.models import Service
from blackjack_api.values.times import to_milliseconds
from tables.models import Tournament

MAX_GIVEN_BACK_MS = 3_600_000  # of the time that an outage took from the end of a race

# An SQL expression: the earliest end of a race in milliseconds, or null. Like a deadline, it needs heartbeats.
NEXT_RACE_END = (
    f"(SELECT {in_milliseconds('ends_at')} FROM tables_tournament"
    " WHERE status = 'running' AND format = 'race' AND ended_at IS NULL ORDER BY ends_at LIMIT 1)"
)


def race_end(tournament_id: str, now: int) -> tuple[int, bool]:
    """Return a race's end as of now, and whether that end has come."""
    # In this order, a maintenance that is just ending may count twice for a moment, but is never missed.
    service, counted_until = Service.current(), uptime.counted_until(now)
    stored = Tournament.objects.values_list("ends_at", flat=True).get(pk=tournament_id)
    assert stored is not None
    end = to_milliseconds(stored)
    if service.maintenance and service.maintenance_began < end:
        return max(end, now), False
    for outage in sorted(uptime.outages_since(end - 1, uptime.EVERY_TABLE)):
        if outage.began < end <= outage.ended:
            end = outage.ended + min(end - outage.began, MAX_GIVEN_BACK_MS)
    return end, end <= counted_until
