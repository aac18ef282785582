"""An app's event feed, which every reader sees in the same order.

Rows do not commit in the order of their ids, so a reader that paged by id would miss some. Instead, whoever reads
the feed first numbers the committed events, under a lock that no move takes.
"""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import partial
from itertools import takewhile
from typing import Any

import msgspec
from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import DELIVERED, App, AppEvent, Feed, Player
from blackjack_api.core.db.connections import standby_missing
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.app_events import Restored
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import apart_from_staff, shown_name
from blackjack_api.values.times import format_instant, to_milliseconds

PAGE = 500
_NUMBERED_AT_A_TIME = 500
_NOTE_READING_AFTER = timedelta(minutes=1)
_NUMBER = f"""
    UPDATE accounts_appevent SET number = %s + fresh.place, due_at = %s FROM (
        SELECT id, row_number() OVER (ORDER BY id) AS place FROM accounts_appevent
        WHERE app_id = %s AND number IS NULL ORDER BY id LIMIT {_NUMBERED_AT_A_TIME}
    ) AS fresh WHERE accounts_appevent.id = fresh.id
"""


def _lock_feed(app_id: int) -> Feed:
    return Feed.objects.select_for_update(no_key=True).get_or_create(app_id=app_id)[0]


def number_events(app_id: int) -> int:
    """Number a batch of the app's new events, which makes their webhooks due. Return how many there were."""
    if standby_missing.is_set() or not AppEvent.objects.filter(app=app_id, number=None).exists():
        return 0
    has_webhook = App.objects.filter(pk=app_id, webhook_url__gt="").exists()
    with write_transaction(), connection.cursor() as cursor:
        feed = _lock_feed(app_id)
        cursor.execute(_NUMBER, [feed.last, read_clock() if has_webhook else None, app_id])
        count: int = cursor.rowcount
        feed.last += count
        feed.save(update_fields=["last"])
    return count


def number_all_events() -> int:
    apps = App.objects.filter(Exists(AppEvent.objects.filter(app=OuterRef("pk"), number=None)))
    return sum(map(number_events, apps.values_list("pk", flat=True)))


def shown(events: Iterable[AppEvent]) -> list[dict[str, Any]]:
    """Return events as the API shows them. External ids and display names are added now, so none is stored."""
    results = [
        {"id": each.number, "type": each.type, "at": format_instant(each.at), "data": each.data} for each in events
    ]
    people = [person for each in results for person in each["data"].get("results", [each["data"]])]
    people = [person for person in people if "player" in person]
    players = Player.objects.filter(username__in={person["player"] for person in people})
    names = {row[0]: row[1:] for row in players.values_list("username", "external_id", "display_name")}
    for person in people:
        person["external_id"], display_name = names[person["player"]]
        person["display_name"] = apart_from_staff(shown_name(person["player"], display_name))
    return results


def _get_feed(app_id: int) -> Feed:
    return Feed.objects.filter(app=app_id).select_related("app").first() or Feed()


def latest_cursor(app_id: int) -> int:
    while number_events(app_id) >= _NUMBERED_AT_A_TIME:
        pass
    return _get_feed(app_id).last


def _note_reading(feed: Feed, after: int) -> None:
    """Record that an app with its own currency has the events up to a cursor, so that they may be pruned.

    It matters only once they are old. So a reader that keeps up causes a write once a minute, and not at every read.
    """
    if after <= feed.read_through or feed.app.currency != App.Currency.OWN or standby_missing.is_set():
        return
    unnoted = AppEvent.objects.filter(app=feed.app_id, number__gt=feed.read_through).order_by("number")
    long_ago = to_milliseconds(timezone.now() - min(_NOTE_READING_AFTER, settings.EVENTS_KEPT_FOR))
    if (oldest := unnoted.values_list("at", flat=True).first()) is not None and oldest < long_ago:
        with write_transaction():
            Feed.objects.filter(app=feed.app_id, read_through__lt=after).update(read_through=after)


def read_feed(app_id: int, after: int | None, limit: int = PAGE) -> tuple[list[dict[str, Any]], int]:
    """Return the events after a cursor, and the next cursor."""
    number_events(app_id)
    start = _get_feed(app_id).pruned_through if after is None else after
    events = list(AppEvent.objects.filter(app=app_id, number__gt=start).order_by("number")[:limit])
    feed = _get_feed(app_id)  # read again, in case events were pruned meanwhile
    if after is not None and not feed.pruned_through <= after <= feed.last:
        message = "Events after this cursor are no longer kept" if after < feed.last else "No event has come so far"
        raise ServiceError("feed_cursor_unknown", field="after", message=message)
    _note_reading(feed, after or 0)
    return shown(events), (events[-1].number or 0) if events else start


def _may_leave(feed: Feed, before: int, event: Any) -> bool:
    """Return whether an event may leave the feed. With an own currency it may be a payout, so the app must have it."""
    has_arrived = event.number <= feed.read_through or event.acknowledged
    return bool(event.at < before and (has_arrived or feed.app.currency != App.Currency.OWN))


def old_events(before: int, batch_size: int) -> Iterator[QuerySet[AppEvent]]:
    """Yield batches of old events. The caller must delete each before it takes the next.

    Old events leave the feed only from its start, so that no gap opens. The row of one whose webhook is undelivered
    stays behind, until that is delivered or dismissed.
    """
    for feed in Feed.objects.select_related("app"):
        app_id, start, may_leave = feed.app_id, feed.pruned_through, partial(_may_leave, feed, before)
        events = AppEvent.objects.filter(app=app_id).order_by("number")
        rows = events.values_list("number", "at", "acknowledged", named=True)
        while old := list(takewhile(may_leave, rows.filter(number__gt=start)[:batch_size])):
            start = old[-1][0] or 0
            with write_transaction():
                Feed.objects.filter(app=app_id, pruned_through__lt=start).update(pruned_through=start)
            yield events.filter(DELIVERED, number__range=(old[0][0], start))
        left_behind = events.filter(DELIVERED, number__lte=start)
        while numbers := list(left_behind.values_list("number", flat=True)[:batch_size]):
            yield left_behind.filter(number__lte=numbers[-1])


def skip_lost_numbers() -> None:
    """Jump the numbering ahead after a restore, so as not to reuse the numbers of events that the backup lacks."""
    while number_all_events():
        pass
    for app_id in App.objects.values_list("pk", flat=True):
        with write_transaction():
            feed = _lock_feed(app_id)
            feed.last = max(feed.last, 1000 * read_clock())  # more than can have been used, and exact in JavaScript
            feed.save(update_fields=["last"])


def announce_restore(backup_at: str) -> None:
    """Tell every app that all play after this time is lost."""
    event = {"at": read_clock(), "type": Restored.TYPE, "data": msgspec.to_builtins(Restored(backup_at))}
    with write_transaction():
        AppEvent.objects.bulk_create(AppEvent(app_id=pk, **event) for pk in App.objects.values_list("pk", flat=True))
