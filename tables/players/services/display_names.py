"""Changes a player's display name, and updates it at their tables."""

from contextlib import suppress
from typing import Any

from accounts.models import Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import solo_id
from tables.engine import seating
from tables.engine.variant import GameStep
from tables.play.services.changes import change_table
from tables.play.services.presence import tables_with
from tables.play.store.states import state_of


def rename(player: Player, display_name: str) -> bool:
    """Change the name, unless staff have locked it. Returns whether it may change."""
    with write_transaction():  # the filter keeps a concurrent deletion or lock from being undone
        changeable = Player.objects.filter(pk=player.pk, deleted_at=None, display_name_locked=False)
        changeable.update(display_name=display_name)
    player.refresh_from_db(fields=["display_name", "display_name_locked"])
    if not player.display_name_locked:
        announce_name(player)
    return not player.display_name_locked


def announce_name(player: Player) -> None:
    def apply(game: GameStep[Any]) -> None:
        player.refresh_from_db(fields=["display_name"])  # so that the later of two concurrent renames wins everywhere
        seating.rename(game, player.pk, player.shown_name)

    shared = [table.pk for table in tables_with(player) if state_of(table).policies.seating.is_shared]
    for table_id in (*shared, solo_id(player.pk)):
        with suppress(ServiceError):  # the table does not exist, or is busy and gets the name at their next move
            change_table(table_id, apply)
