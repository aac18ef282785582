"""Keeping a table to one group of its app. Whoever is outside it can no longer leave, so they are unseated."""

from contextlib import suppress
from typing import Any

from accounts.integrations.services.apps import is_in_group
from accounts.ledger.services.transactions import lock_bankrolls
from accounts.models import Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.engine.flow import announce_settings
from tables.engine.state import QueueEntry, Seat
from tables.engine.variant import GameStep
from tables.models import Table
from tables.models.policies import MIRRORS_PARENT
from tables.play.services.changes import change_table
from tables.play.services.presence import tables_with
from tables.play.store.states import read_table
from tables.play.store.stays import present_at


def _remove_outsiders(game: GameStep[Any]) -> None:
    """Unseat those outside the table's group, who may finish their round. A drop-in table frees its seats itself."""
    state = game.state
    if state.group is None or not state.policies.seating.takes_joins:
        return
    # The queue comes first, so that no outsider moves up into a seat that this frees.
    present: list[QueueEntry | Seat] = [*state.queue, *(seat for seat in state.everyone if not seat.leaving)]
    for each in present:
        is_still_here = state.seats_of(each.player) or state.queue_entry(each.player)
        if is_still_here and not is_in_group(each.player, state.group):
            management.remove_player(game, each.name, plays_on=True)


def set_group(table_id: str, group: str | None) -> None:
    """Give a table and its overflow copies to a group, or with None to all of the app's users."""

    def apply(game: GameStep[Any]) -> None:
        game.state.group = group
        announce_settings(game)
        _remove_outsiders(game)

    with write_transaction():
        states = [read_table(table_id, lock=True).state]  # with the parent locked, no further copy can open
        copies = Table.objects.filter(MIRRORS_PARENT, original=table_id).values_list("pk", flat=True)
        states += [read_table(copy, lock=True).state for copy in copies]
        # Bankrolls are locked after all tables, and together, so that this cannot deadlock with a move.
        lock_bankrolls([each.player for state in states for each in present_at(state)])
        for state in states:
            change_table(state.id, apply)


def leave_tables_of_other_groups(player: Player) -> None:
    for table in tables_with(player):
        if table.group and not is_in_group(player.pk, table.group):
            with suppress(ServiceError):  # the table is busy, and they idle out instead
                change_table(table.pk, _remove_outsiders)
