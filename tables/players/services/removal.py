"""Removes a disabled or deleted player from every table, and from the tournaments that have yet to start."""

from contextlib import suppress
from functools import partial

from accounts.models import Player
from blackjack_api.core.action_log import LoggedAction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.models import Seat, Table
from tables.models.policies import AT_LEDGER_TABLE, AT_POOL, AT_TOURNAMENT_TABLE
from tables.play.services.changes import change_table
from tables.play.services.presence import tables_with
from tables.play.services.staff import change_table_as_staff
from tables.play.store.states import state_of
from tables.play.store.stays import present_at
from tables.tournaments.services.entries import withdraw_everywhere

_HOLDS_UP_OTHERS = (AT_LEDGER_TABLE & ~AT_POOL) | AT_TOURNAMENT_TABLE


def _can_be_removed(table: Table, player_id: int) -> bool:
    state = state_of(table)
    # A hot-seat game has no other players to hold up, so its owner stays seated.
    seated = not state.policies.seating.owner_plays_all and any(not seat.leaving for seat in state.seats_of(player_id))
    return seated or state.queue_entry(player_id) is not None


def remove_everywhere(player: Player, *, actor: int | None = None, reason: str = "") -> None:
    withdraw_everywhere(player.pk)
    for table in tables_with(player):
        if _can_be_removed(table, player.pk):
            # The table's own name for them, which is a former one if it missed a change of their username.
            name = next(each.name for each in present_at(state_of(table)) if each.player == player.pk)
            remove = partial(management.remove_player, name=name)
            with suppress(ServiceError):  # they have just left, or the table is busy and `unseat_disabled` will retry
                if actor is None:
                    change_table(table.pk, remove)
                else:
                    what = LoggedAction("Unseated {player}, who is disabled", name)
                    change_table_as_staff(table.pk, remove, actor=actor, what=what, reason=reason)


def unseat_disabled() -> int:
    """Unseat disabled players who are still seated: a join raced with the disabling, or it bypassed the admin."""
    for seat in Seat.objects.filter(_HOLDS_UP_OTHERS, player__is_active=False).select_related("table"):
        if _can_be_removed(seat.table, seat.player_id):
            with suppress(ServiceError):
                change_table(seat.table_id, partial(management.remove_player, name=seat.name))
    return 0  # nothing is left to do, since one pass finds them all
