"""What a new season and maintenance do to tournaments. Each is one statement; the job does the rest."""

from datetime import timedelta

from django.db.models import F

from accounts.models import Season
from blackjack_api.values.times import to_datetime
from tables.models import UNSETTLED, Tournament


def cancel_for_season(*, instance: Season, created: bool, raw: bool, **_: object) -> None:
    """Cancel the tournaments that hold fees, which would otherwise carry chips into the new season."""
    if created and not raw:
        with_fees = Tournament.objects.filter(UNSETTLED, app=instance.app_id, ended_at=None, entry_fee__gt=0)
        with_fees.update(status="cancelled", ended_at=instance.started_at)


def move_times(*, began: int, ended: int, **_: object) -> None:
    """Move the starts and ends that were still to come when a maintenance began, by its length."""
    since, length = to_datetime(began), timedelta(milliseconds=ended - began)
    waiting = Tournament.objects.filter(UNSETTLED, ended_at=None, created_at__lte=since)
    waiting.filter(status="open", starts_at__gt=since).update(starts_at=F("starts_at") + length)
    waiting.filter(ends_at__gt=since).update(ends_at=F("ends_at") + length)
