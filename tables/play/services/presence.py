"""Finding the tables at which a player sits or queues, and the player behind a name at a table."""

from collections.abc import Iterable
from typing import Any

from accounts.models import Player
from tables.engine.state import QueueEntry, State
from tables.models import Stay, Table
from tables.play.store.stays import present_at


def queue_entry_for(player: Player, **options: Any) -> QueueEntry:
    shown = "" if player.shown_name == player.username else player.shown_name
    return QueueEntry(player.pk, player.username, bot=player.is_bot, display_name=shown, app=player.app_id, **options)


def tables_with(player: Player) -> Iterable[Table]:
    """Return the tables where a player sits or queues. Those that keep no `Stay` are found by their seats."""
    stays = Stay.objects.filter(player=player, last_event=None).values("table")
    tables = Table.objects.filter(pk__in=stays.union(player.seats.values("table")))
    return [table for table in tables if not table.policies.is_pool]  # a seat there is only a fee


def player_named(state: State[Any], name: str) -> int | None:
    """Return the id of the player with this name in a seat, in the queue, or among the table's members."""
    names = [(each.player, each.name) for each in present_at(state)]
    names += state.membership.members.items() if state.membership else ()
    return next((player for player, known in names if known.casefold() == name.casefold()), None)
