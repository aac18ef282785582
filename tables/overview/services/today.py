"""Sums the whole floor's play for one day in any time zone, from the players' sums for each quarter hour."""

from typing import NamedTuple

from django.db.models import OuterRef, Subquery, Sum

from accounts.models import App, Player
from tables.models import QUARTER_HOUR, PeriodStatistics
from tables.stats.services.board_rows import day_rows


class DayOfPlay(NamedTuple):
    hands: int
    wagered: int
    house_net_by_quarter: dict[int, int]  # by the instant at which each quarter hour starts


def read_day(start: int, end: int) -> DayOfPlay:
    """Return the play between two midnights. Hands in an app's own currency count, but their amounts do not."""
    # Only the sums of whole days have an index by time, so those say whose quarter hours to read.
    players = day_rows(start, end).values("player")
    rows = PeriodStatistics.objects.filter(player__in=players, span=QUARTER_HOUR, start__gte=start, start__lt=end)
    currency = Subquery(Player.objects.filter(pk=OuterRef("player")).values("app__currency"))
    sums = rows.annotate(currency=currency).values_list("start", "currency")
    hands, wagered, house_net = 0, 0, dict[int, int]()
    for quarter, paid_in, count, bets, net in sums.annotate(Sum("hands"), Sum("wagered"), Sum("net")):
        hands += count
        if paid_in != App.Currency.OWN:
            wagered += bets
            house_net[quarter] = house_net.get(quarter, 0) - net
    return DayOfPlay(hands, wagered, dict(sorted(house_net.items())))
