"""Topics that a long poll can wait on besides a table: a player's turns at any table, and an app's events."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Sum
from django.dispatch import receiver

from accounts.ledger.services.app_news import feed_changed
from accounts.models import App, AppEvent
from tables.models import Seat
from tables.play.store import wakeups

_PLAYER, _APP = "player:", "app:"  # no table's id has a colon


def player_topic(player: int) -> str:
    return f"{_PLAYER}{player}"


def app_topic(app: int) -> str:
    return f"{_APP}{app}"


@receiver(feed_changed)
def _wake_readers(*, app_id: int, **_: object) -> None:
    wakeups.announce(app_topic(app_id))


def read_stamps(topics: Collection[str]) -> dict[str, int]:
    """Return a number for each topic, which changes whenever the topic may have something new."""
    players = [int(each.removeprefix(_PLAYER)) for each in topics if each.startswith(_PLAYER)]
    apps = [int(each.removeprefix(_APP)) for each in topics if each.startswith(_APP)]
    stamps = dict.fromkeys(topics, 0)
    versions = Seat.objects.filter(player__in=players).values_list("player").annotate(Sum("table__version"))
    stamps |= {player_topic(player): int(version) for player, version in versions}
    unnumbered = Exists(AppEvent.objects.filter(app=OuterRef("pk"), number=None))
    feeds = App.objects.filter(pk__in=apps).annotate(more=unnumbered).values_list("pk", "feed__last", "more")
    return stamps | {app_topic(app): (last or 0) + more for app, last, more in feeds}
