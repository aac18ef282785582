"""Changing a player's display name, and showing it at their tables."""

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


def rename(player: Player, display_name: str) -> None:
    with write_transaction():  # a deletion may have come in between, and must stand
        Player.objects.filter(pk=player.pk, deleted_at=None).update(display_name=display_name)
    player.refresh_from_db(fields=["display_name"])
    show_name(player)


def show_name(player: Player) -> None:
    def show(game: GameStep[Any]) -> None:
        player.refresh_from_db(fields=["display_name"])  # of two changes at once, the later stands everywhere
        seating.rename(game, player.pk, player.shown_name)

    shared = [table.pk for table in tables_with(player) if state_of(table).policies.seating.takes_joins]
    for table_id in (*shared, solo_id(player.pk)):
        with suppress(ServiceError):  # there is none; or it is busy, and their next move there brings the name
            change_table(table_id, show)
