"""Takes players into a new season: frees their seats as their rounds end, and then sets their bankrolls.

A bankroll is set under its lock, and only while its player has nothing at a table. Chips reach a table only under that
same lock, so none of the old season's can survive, even through a bet that was sent just before the season began.
"""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts.ledger.services import rollouts, seasons
from accounts.ledger.services.transactions import lock_bankrolls
from accounts.models import Player, Season
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.models import Seat, Stay, Table
from tables.models.policies import AT_DROP_IN_TABLE, AT_LEDGER_TABLE, AT_OWNER_ONLY_TABLE, AT_POOL
from tables.play.services.changes import change_table
from tables.play.store.states import state_of

TABLES_PER_STEP = 25

_SHARED_SEATS = Seat.objects.filter(AT_LEDGER_TABLE & ~AT_OWNER_ONLY_TABLE & ~AT_POOL)
# A player's own table keeps its seat for good, so that counts only while it holds chips.
_SEATS_IN_USE = Seat.objects.filter(AT_LEDGER_TABLE, ~AT_OWNER_ONLY_TABLE | Q(stake__gt=0) | Q(bet__gt=0))
# These find the queues. A drop-in table has none, and its stays last from round to round.
_OPEN_STAYS = Stay.objects.filter(AT_LEDGER_TABLE & ~AT_DROP_IN_TABLE, last_event=None)


def _set_bankrolls(season: Season, balances: dict[int, int]) -> set[int]:
    """Set those of these locked bankrolls whose players are at no table. Return the players who must wait."""
    due = list(seasons.not_yet_set(season, balances).values_list("pk", flat=True))
    seated, staying = (rows.filter(player__in=due).values_list("player") for rows in (_SEATS_IN_USE, _OPEN_STAYS))
    busy = {player for (player,) in seated.union(staying)}
    seasons.set_bankrolls(season, {player: balances[player] for player in due if player not in busy})
    return busy


@receiver(seasons.bankrolls_needed)
def apply_now(*, app_id: int | None, players: Collection[int], **_: object) -> set[int]:
    """Take these players into a new season ahead of their batch. Return those who are still at a table."""
    if (season := seasons.being_applied(app_id)) is None:
        return set()
    with write_transaction():
        return _set_bankrolls(season, lock_bankrolls(players))


def bring_into_season(player: Player) -> None:
    """Spare a player who wants to play the wait for their batch. Call it before a table is locked."""
    if player.awaits_season:
        player.awaits_season = bool(apply_now(app_id=player.app_id, players=[player.pk]))


def require_in_season(state: State[Any], player: Player) -> None:
    """Refuse new chips from a player whose bankroll is still the old season's. Authentication has read that."""
    if player.awaits_season and state.policies.chips.in_ledger:
        raise ServiceError("new_season")


def _to_remove(season: Season, state: State[Any]) -> set[int]:
    present = {each.player for each in state.queue} | {seat.player for seat in state.everyone if not seat.leaving}
    return set(seasons.not_yet_set(season, present).values_list("pk", flat=True))


def _free_seats(season: Season, game: GameStep[Any]) -> None:
    management.remove_for_season(game, _to_remove(season, game.state))  # asked again under the table's lock


def _clear_tables(season: Season) -> int:
    seats = _SHARED_SEATS.filter(table__app=season.app_id, player__lte=season.last_player)
    if season.reached < season.last_player:  # tables are cleared at once, long before the batches reach their players
        seats = seats.exclude(player__bankroll__season__gte=season.pk)
    else:
        seats = seats.filter(player__in=season.waiting)
    table_ids = seats.values("table").union(_OPEN_STAYS.filter(player__in=season.waiting).values("table"))
    due = (table for table in Table.objects.filter(pk__in=table_ids) if _to_remove(season, state_of(table)))
    cleared = 0
    for table in islice(due, TABLES_PER_STEP):
        with suppress(ServiceError):  # it is busy, and the next step tries again
            change_table(table.pk, partial(_free_seats, season))
            cleared += 1
    return cleared


def apply_seasons() -> int:
    due = rollouts.unfinished(Season)
    return sum(_clear_tables(season) + rollouts.run_batch(season, _set_bankrolls) for season in due)
