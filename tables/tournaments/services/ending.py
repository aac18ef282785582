"""Ending a tournament, and settling it: its tables stop, and then its prizes are paid or its fees go back.

An end is one write. Settling takes many small steps, each of which commits with its own progress.
"""

from datetime import datetime

from django.db.models import QuerySet

from accounts.ledger.services.rollouts import lock_tenant
from blackjack_api.core.db.batches import Batch, Update
from blackjack_api.values import app_events
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.engine.management import stop_contest
from tables.engine.prizes import ranks_of, share_out
from tables.models import BEST_FIRST, UNSETTLED, Entrant, Tournament
from tables.play.services.changes import change_table
from tables.tournaments.services.pool import Pool
from tables.tournaments.services.records import current_time, lock_tournament, tell_app, unit_of

STOPPED_PER_STEP = 10
PAID_PER_STEP = 200
RESULTS_IN_EVENT = 100
DELETED_NAME = "Deleted tournament"

_RANKS = Update(Entrant, "id place rank prize", key="id")


def mark_cancelled(tournaments: QuerySet[Tournament], at: datetime | None = None) -> None:
    """Cancel those of these that have not ended, now or `at` that time. Their fees go back as they are settled."""
    tournaments.filter(UNSETTLED, ended_at=None).update(status="cancelled", ended_at=at or current_time())


def cancel_locked(tournament: Tournament) -> None:
    mark_cancelled(Tournament.objects.filter(pk=tournament.pk))
    tournament.refresh_from_db()


def cancel(tournament_id: str, *, by: int | None, may_interrupt: bool) -> Tournament:
    """Cancel a tournament, and end its series. Call it in a transaction. `by` is None for an app."""
    lock_tenant(Tournament.objects.values_list("app", flat=True).get(pk=tournament_id))
    tournament = lock_tournament(tournament_id)
    if tournament.status == "running" and not tournament.ended_at:
        if not may_interrupt:
            raise ServiceError("started_needs_staff")
        if by and tournament.entries.filter(player=by).exists():  # or whoever is losing could get their fee back
            raise ServiceError("own_tournament")
    elif tournament.status in ("running", "finished") and not tournament.series:
        raise ServiceError("tournament_over")
    if tournament.series:
        series = Tournament.objects.filter(series=tournament.series)
        series.filter(next_opens_at__isnull=False).update(next_opens_at=None)
        mark_cancelled(series.filter(status="open"))
    cancel_locked(tournament)
    return tournament


def cancel_all_of(app_id: int) -> None:
    tournaments = Tournament.objects.filter(app=app_id)
    tournaments.filter(next_opens_at__isnull=False).update(next_opens_at=None)
    mark_cancelled(tournaments)


def forget_host(player_id: int) -> None:
    """Erase the names that a deleted player gave their tournaments, and cancel those that only they could start."""
    hosted = Tournament.objects.filter(host=player_id, by_player=True)
    hosted.exclude(name=DELETED_NAME).update(name=DELETED_NAME)
    mark_cancelled(hosted.filter(status="open"))


def stop_tables(tournament: Tournament) -> int:
    """End play at a few of a locked tournament's tables. Return how many that was."""
    running = list(
        tournament.tables.filter(status="open").order_by("pk").values_list("pk", flat=True)[:STOPPED_PER_STEP]
    )
    for table_id in running:
        change_table(table_id, stop_contest)
    return len(running)


def rank_entrants(tournament: Tournament) -> None:
    """End a locked tournament whose play is over, and fix each entrant's rank and prize."""
    rows = list(tournament.entries.order_by(*BEST_FIRST).values_list("pk", "stage", "chips", "lasted"))
    ranks = ranks_of(row[1:] for row in rows)
    prizes = share_out(tournament.pool, tournament.prizes, ranks, unit_of(tournament))
    batch = Batch()
    for place, (row, rank, prize) in enumerate(zip(rows, ranks, prizes, strict=True), 1):
        batch.add(_RANKS, [{"id": row[0], "place": place, "rank": rank, "prize": prize}])
    batch.flush()
    tournament.ended_at = current_time()
    tournament.save(update_fields=["ended_at"])


def settle(tournament: Tournament) -> None:
    """Take one step in settling a locked tournament that has ended."""
    assert tournament.ended_at
    is_cancelled = tournament.status == "cancelled"
    if stop_tables(tournament) == STOPPED_PER_STEP:
        return
    entrants = list(tournament.entries.filter(settled=False).order_by("player")[:PAID_PER_STEP])
    players = [each.player_id for each in entrants]
    if entrants and not is_cancelled:
        Pool(tournament, players).pay(entrants, tournament.ended_at)
    elif entrants and tournament.entry_fee:
        Pool(tournament, players).give_back_fees(players)
    tournament.entries.filter(player__in=players).update(settled=True, status="done")
    if len(entrants) < PAID_PER_STEP:
        tournament.settled, tournament.status = True, "cancelled" if is_cancelled else "finished"
        tournament.save(update_fields=["settled", "status"])
        tell_app(tournament, app_events.TournamentCancelled(tournament.pk) if is_cancelled else _finished(tournament))


def _finished(tournament: Tournament) -> app_events.TournamentFinished:
    best = tournament.entries.order_by(*BEST_FIRST).values_list("rank", "player__username", "chips", "prize")
    results = [
        app_events.TournamentResult(rank or 0, player, None, format_money(chips), format_money(prize or 0))
        for rank, player, chips, prize in best[:RESULTS_IN_EVENT]
    ]
    return app_events.TournamentFinished(tournament.pk, tournament.entrants, format_money(tournament.pool), results)
