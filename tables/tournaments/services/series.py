"""Tournaments that repeat. Each one opens the next at the time of its own start."""

from datetime import UTC, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from accounts.ledger.services.rollouts import lock_tenant
from blackjack_api.core.db.transactions import write_transaction
from tables.models import Tournament
from tables.tournaments.services.opening import may_add_money, new_id, store_tournament
from tables.tournaments.services.records import current_time
from tables.tournaments.services.terms import Terms

_PERIODS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}
_INHERITED = "name app_id host_id invite format like variant rules entry_fee added prizes chips hands advance"
_OF_THE_SERIES = "repeat tz series series_starts_at series_ends_at"


def next_times(latest: Tournament, now: datetime) -> tuple[datetime, datetime | None]:
    """Return the start and end of the series' next tournament. Those that were missed while nothing ran are skipped."""
    assert latest.series_starts_at is not None
    assert latest.next_opens_at is not None
    zone, period = ZoneInfo(str(latest.tz)), _PERIODS[str(latest.repeat)]

    def later(moment: datetime, periods: int) -> datetime:
        # Adding to a local time keeps its time of day when the clocks change.
        return (moment.astimezone(zone) + periods * period).astimezone(UTC)

    for periods in count(max(1, (latest.next_opens_at - latest.series_starts_at) // period)):
        start = later(latest.series_starts_at, periods)
        end = later(latest.series_ends_at, periods) if latest.series_ends_at else None
        if start > latest.next_opens_at and (end or start) > now:
            break
    return start, end


def open_next(tournament_id: str, app_id: int | None) -> bool:
    """Open the one that follows this tournament, if that is still due. Return whether it was."""
    with write_transaction():
        lock_tenant(app_id)  # ending a series takes this lock too, so that it cannot miss the new one
        due = Tournament.objects.filter(pk=tournament_id, next_opens_at__isnull=False)
        if (latest := due.first()) is None:
            return False
        due.update(next_opens_at=None)
        if latest.added and latest.host and not may_add_money(latest.host):
            return True  # the series ends with its host's right
        inherited = {name: getattr(latest, name) for name in f"{_INHERITED} {_OF_THE_SERIES}".split()}
        following = Tournament(pk=new_id(latest.name), created_at=current_time(), **inherited)
        following.starts_at, following.ends_at = next_times(latest, following.created_at)
        following.next_opens_at = following.starts_at
        following.save(force_insert=True)
    return True


def open_weekly_race() -> Tournament:
    """Open a free race that runs from each Monday to the next, in UTC, beginning with this week's."""
    now = current_time()
    monday = datetime.combine(now.date() - timedelta(days=now.weekday()), time.min, UTC)
    terms = Terms(
        name="Weekly race", format="race", starts_at=monday, ends_at=monday + timedelta(weeks=1), repeat="weekly"
    )
    return store_tournament(terms, None, None, now)
