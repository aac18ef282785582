"""Sums a player's results by day in their own time zone, with their worth at the end of each day."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from django.db.models import Case, F, Min, QuerySet, Sum, When

from accounts.ledger.services.transactions import bankroll_change, bankroll_key
from accounts.models import Transfer
from blackjack_api.values.times import to_datetime, to_milliseconds
from tables.models import DAY, QUARTER_HOUR, PeriodStatistics
from tables.play.store.totals import END_OF_TIME, totals

_SUMS = ("hands", "wagered", "net", "expected_net", "mistakes_cost")
_MAX_TRANSFERS = 1000  # read for one page; the page's oldest day is always read whole


class Day(NamedTuple):
    date: date
    sums: Counter[str]
    worth: int

    @property
    def opening_worth(self) -> int:
        """The worth before all that happened on this day. A player's first day opens with the starting grant."""
        return self.worth - self.sums["net"] - self.sums["minted"] + self.sums["starting_grant"]


def midnight(day: date, zone: tzinfo) -> int:
    return to_milliseconds(datetime.combine(day, time.min, zone))


def _date(instant: int, zone: tzinfo) -> date:
    return to_datetime(instant).astimezone(zone).date()


def _sums_within_local_days(sums: QuerySet[PeriodStatistics], days_played: list[int], zone: tzinfo) -> Iterable[Any]:
    """Return a start time and the sums for each of some periods that never cross a midnight in `zone`.

    The query cuts each UTC day at every time of day at which the zone has a midnight on one of the days played.
    """
    cuts = {midnight(_date(start + later, zone), zone) % DAY for start in days_played for later in (0, DAY)}
    if not cuts:
        return []
    parts = {f"from_{cut}": (F("start") - cut) / DAY for cut in cuts}
    rows = sums.filter(span=DAY if cuts == {0} else QUARTER_HOUR).values(**parts)
    added = {f"sum_{name}": Sum(name) for name in _SUMS}
    return rows.annotate(first=Min("start"), **added).values_list("first", *added)


def read_days(player: int, zone: tzinfo, start: int, end: int, limit: int) -> tuple[list[Day], date | None]:
    """Return the latest days with a hand or a change of worth, and the date before which there may be more.

    `start` and `end` are midnights. Worth is all that was granted and won. A hand counts on the day of its deal.
    """
    start, end = max(start, 0), min(max(end, 0), END_OF_TIME)
    sums = PeriodStatistics.objects.filter(player=player, start__lt=end)
    grants = Transfer.objects.filter(player=player, table=None, at__lt=to_datetime(end))
    days_played = [*sums.filter(span=DAY).order_by("-start").values_list("start", flat=True).distinct()[: limit + 2]]
    transfer_times = grants.order_by("-at").values_list("at", flat=True)
    cutoffs = [*days_played[limit + 1 :], *map(to_milliseconds, transfer_times[_MAX_TRANSFERS : _MAX_TRANSFERS + 1])]
    page_start = max([start, *(midnight(_date(instant, zone), zone) for instant in cutoffs)])

    found: defaultdict[date, Counter[str]] = defaultdict(Counter)
    for instant, *values in _sums_within_local_days(sums.filter(start__gte=page_start), days_played, zone):
        found[_date(instant, zone)].update(dict(zip(_SUMS, values, strict=True)))
    for transfer in grants.filter(at__gte=to_datetime(page_start)).only("at", "kind", "amount", "target", "player"):
        of_day = found[transfer.at.astimezone(zone).date()]
        of_day["minted"] += bankroll_change(transfer)
        if transfer.kind == Transfer.Kind.GRANT:
            of_day["starting_grant"] += transfer.amount

    signed = Case(When(target=bankroll_key(player), then=F("amount")), default=-F("amount"))
    worth, days = grants.aggregate(all=Sum(signed, default=0))["all"] + totals(player, 0, end)["net"], []
    for day in sorted(found, reverse=True)[:limit]:
        days.append(Day(day, found[day], worth))
        worth -= found[day]["net"] + found[day]["minted"]
    if len(found) > limit:
        return days, days[-1].date
    return days, _date(page_start, zone) if page_start > start else None


def bounds(since: datetime | None, until: datetime | None, zone: tzinfo) -> tuple[int, int]:
    """Return the midnights that enclose a period."""
    start, end = (to_milliseconds(since) if since else 0), (to_milliseconds(until) if until else END_OF_TIME)
    start, end = (min(max(instant, 0), END_OF_TIME) for instant in (start, end))
    return midnight(_date(start, zone), zone), midnight(_date(end, zone) + timedelta(days=1), zone)
