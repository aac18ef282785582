"""A disabled player is not played for: not as a dealer, and not by coming to the head of a queue."""

from contextlib import suppress
from functools import partial

from accounts.models import Player
from blackjack_api.core.refusal import Refusal
from tables.engine import management
from tables.models import Seat, Table
from tables.services.changes import change_table
from tables.services.operations import operate
from tables.store.states import state_of


def _can_be_removed(table: Table, player_id: int) -> bool:
    state = state_of(table)
    # A hot-seat game is only its owner's, and waits for them.
    seated = not state.hot_seat and any(not seat.leaving for seat in state.seats_of(player_id))
    return seated or state.applicant(player_id) is not None


def remove_everywhere(player: Player, *, actor: int, reason: str) -> None:
    # Queues first: a place in one may turn into a seat meanwhile, and never the other way round.
    for tables in (Table.objects.filter(state__queue__0__isnull=False), Table.objects.filter(seat__player=player)):
        for table in tables.all():
            if _can_be_removed(table, player.pk):
                remove = partial(management.remove_player, name=player.username)
                with suppress(Refusal):  # they have just left; or the table is busy, and housekeeping follows
                    operate(table.pk, remove, actor=actor, what=f"Unseated {player}, who is disabled", reason=reason)


def unseat_the_disabled() -> None:
    """For a join that raced with the disabling, and for players who were disabled in any other way."""
    for seat in Seat.objects.filter(player__is_active=False, table__practice=False).select_related("table"):
        if _can_be_removed(seat.table, seat.player_id):
            with suppress(Refusal):
                change_table(seat.table_id, partial(management.remove_player, name=seat.name))
