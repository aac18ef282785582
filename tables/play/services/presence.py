"""A player as the tables know them, wherever they sit or wait."""

from collections.abc import Iterable
from typing import Any

from accounts.models import Player
from tables.engine.state import QueueEntry, State
from tables.models import Stay, Table
from tables.play.store.stays import present_at


def queue_entry_for(player: Player, **options: Any) -> QueueEntry:
    display_name = "" if player.shown_name == player.username else player.shown_name
    return QueueEntry(
        player.pk, player.username, bot=player.is_bot, display_name=display_name, app=player.app_id, **options
    )


def tables_with(player: Player) -> Iterable[Table]:
    """Where they sit or wait. Solo and hot-seat tables have no stays, and are found by their seats."""
    stays = Stay.objects.filter(player=player, last_event=None).values("table")
    return Table.objects.filter(pk__in=stays.union(player.seats.values("table")))


def player_named(state: State[Any], name: str) -> int | None:
    """Whom a name stands for at this table: in a seat, in the queue, or among its members."""
    names = [(each.player, each.name) for each in present_at(state)]
    names += state.membership.members.items() if state.membership else ()
    return next((player for player, known in names if known.casefold() == name.casefold()), None)
