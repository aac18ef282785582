"""A player as the tables know them, wherever they sit or wait."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from accounts.models import Player
from blackjack_api.core.database import write_transaction
from blackjack_api.values.ids import solo_id
from blackjack_api.values.refusals import Refusal
from tables.engine import seating
from tables.engine.state import Applicant, State
from tables.engine.variant import GameStep
from tables.models import Stay, Table
from tables.services.changes import change_table
from tables.store.states import state_of
from tables.store.stays import present_at


def applicant_of(player: Player, **wishes: Any) -> Applicant:
    display_name = "" if player.shown_name == player.username else player.shown_name
    return Applicant(
        player.pk, player.username, bot=player.is_bot, display_name=display_name, app=player.app_id, **wishes
    )


def tables_with(player: Player) -> Iterable[Table]:
    """Where they sit or wait. Solo and hot-seat tables have no stays, and are found by their seats."""
    stays = Stay.objects.filter(player=player, last_event=None).values("table")
    return Table.objects.filter(pk__in=stays.union(player.seats.values("table")))


def player_named(state: State[Any], name: str) -> int | None:
    """Whom a name stands for at this table: in a seat, in the queue, or among its members."""
    names = [(each.player, each.name) for each in present_at(state)]
    names += state.private.members.items() if state.private else ()
    return next((player for player, known in names if known.casefold() == name.casefold()), None)


def rename(player: Player, display_name: str) -> None:
    with write_transaction():  # a deletion may have come in between, and must stand
        Player.objects.filter(pk=player.pk, deleted_at=None).update(display_name=display_name)
    player.refresh_from_db(fields=["display_name"])
    show_name(player)


def show_name(player: Player) -> None:
    def show(game: GameStep[Any]) -> None:
        player.refresh_from_db(fields=["display_name"])  # of two changes at once, the later stands everywhere
        seating.rename(game, player.pk, player.shown_name)

    shared = [table.pk for table in tables_with(player) if not table.solo and not state_of(table).hot_seat]
    for table_id in (*shared, solo_id(player.pk)):
        with suppress(Refusal):  # there is none; or it is busy, and their next move there brings the name
            change_table(table_id, show)
