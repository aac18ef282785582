"""Moves tournaments on, one small step in each transaction. Steps can be repeated, by any number of workers."""

import logging
from datetime import datetime, timedelta

from django.db import OperationalError
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Service
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_datetime, to_milliseconds
from tables.models import RACE_UNDER_WAY, UNSETTLED, Entrant, Tournament
from tables.play.store.race_ends import race_end
from tables.tournaments.services import ending, stages
from tables.tournaments.services.entries import start_locked
from tables.tournaments.services.records import current_time
from tables.tournaments.services.series import open_next

NEVER_STARTED_AFTER = timedelta(days=30)  # one without a time is then cancelled, so that no fee is held for ever
TOURNAMENTS_PER_STEP = 5

logger = logging.getLogger(__name__)


def _has_entrant(*statuses: str) -> Exists:
    return Exists(Entrant.objects.filter(tournament=OuterRef("pk"), status__in=statuses))


def _with_work(now: datetime) -> QuerySet[Tournament]:
    starts = Q(starts_at__lte=now) | Q(entrants__gte=F("players"))
    lapses = Q(ends_at__lte=now) | Q(starts_at=None, created_at__lte=now - NEVER_STARTED_AFTER)
    by_the_clock = (Q(status="open") & (starts | lapses)) | (RACE_UNDER_WAY & Q(ends_at__lte=now))
    stage_is_over = Q(format="knockout") & ~_has_entrant("waiting", "playing")
    return Tournament.objects.filter(
        UNSETTLED,
        Q(ended_at__isnull=False)
        | (Q(status="running") & (stage_is_over | _has_entrant("waiting")))
        | (by_the_clock & ~Exists(Service.objects.filter(maintenance=True))),
    )


def _start_or_cancel(tournament: Tournament, now: datetime) -> None:
    is_full = tournament.players is not None and tournament.entrants >= tournament.players
    if is_full or (tournament.starts_at and tournament.starts_at <= now):
        start_locked(tournament)
    else:
        ending.cancel_locked(tournament)


def _end_race(tournament: Tournament, now: datetime) -> bool:
    end, has_come = race_end(tournament.pk, to_milliseconds(now))
    if not has_come:
        if is_moved := tournament.ends_at != to_datetime(end) and not Service.current().maintenance:
            tournament.ends_at = to_datetime(end)
            tournament.save(update_fields=["ends_at"])
        return is_moved
    if tournament.entrants < 2:
        ending.cancel_locked(tournament)
    elif ending.stop_tables(tournament) < ending.STOPPED_PER_STEP:
        ending.rank_entrants(tournament)
    return True


def take_step(tournament_id: str) -> bool:
    """Do the next thing that a tournament needs, unless another worker is at it. Return whether anything was done."""
    with write_transaction():
        free = Tournament.objects.filter(pk=tournament_id).select_for_update(no_key=True, skip_locked=True)
        now = current_time()
        # Asked again in a statement of its own, which sees all that the last holder of the lock has done.
        if not (tournament := free.first()) or not _with_work(now).filter(pk=tournament_id).exists():
            return False
        if tournament.ended_at:
            ending.settle(tournament)
        elif tournament.status == "open":
            _start_or_cancel(tournament, now)
        elif not stages.seat_waiting(tournament):
            if tournament.format == "race":
                return _end_race(tournament, now)
            stages.next_stage(tournament)
    return True


def run_tournaments() -> int:
    now = current_time()
    repeating = Tournament.objects.filter(next_opens_at__lte=now).values_list("pk", "app")
    done = sum(open_next(*each) for each in repeating[:TOURNAMENTS_PER_STEP])
    # Drawn at random, so that a large or a broken one holds up no other.
    for tournament_id in _with_work(now).order_by("?").values_list("pk", flat=True)[:TOURNAMENTS_PER_STEP]:
        try:
            done += take_step(tournament_id)
        except (OperationalError, ServiceError) as error:
            logger.warning("Tournament %s waits for the database: %s", tournament_id, error)
        except Exception:
            logger.exception("Tournament %s could not go on, and will be tried again", tournament_id)
    return done
