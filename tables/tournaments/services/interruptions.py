"""What a new season and maintenance do to tournaments. The tournaments' job does the rest."""

from datetime import datetime

from django.db.models import F, Q, QuerySet

from accounts.models import Season
from blackjack_api.values.times import to_datetime
from tables.models import UNSETTLED, Tournament
from tables.tournaments.services.ending import mark_cancelled


def cancel_for_season(*, instance: Season, created: bool, raw: bool, **_: object) -> None:
    """Cancel the tournaments that hold fees, which would otherwise carry chips into the new season."""
    if created and not raw:
        mark_cancelled(Tournament.objects.filter(app=instance.app_id, entry_fee__gt=0), at=instance.started_at)


def move_times(*, began: int, ended: int, **_: object) -> None:
    """Move the starts and ends that a maintenance held up, by as much of it as each tournament lived through."""
    since, until = to_datetime(began), to_datetime(ended)
    waiting = Tournament.objects.filter(UNSETTLED, ended_at=None)
    _move(waiting.filter(created_at__lte=since), since, until)
    # One that was opened meanwhile keeps its times, unless the maintenance outlasted the first of them.
    for tournament in waiting.filter(Q(starts_at__lt=until) | Q(ends_at__lt=until), created_at__gt=since):
        _move(waiting.filter(pk=tournament.pk), tournament.created_at, until)


def _move(tournaments: QuerySet[Tournament], since: datetime, until: datetime) -> None:
    tournaments.filter(status="open", starts_at__gt=since).update(starts_at=F("starts_at") + (until - since))
    tournaments.filter(ends_at__gt=since).update(ends_at=F("ends_at") + (until - since))
