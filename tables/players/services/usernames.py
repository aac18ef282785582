"""Changes a player's username, in their account and at their tables. Past rounds keep the name of their time."""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError

from accounts.models import FormerName, Player
from accounts.players.services.reserved_names import require_not_former, require_unlike_staff
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import solo_id
from tables.engine import management
from tables.engine.variant import GameStep
from tables.models import Member
from tables.play.services.changes import change_table
from tables.play.services.presence import tables_with


def change_username(player: Player, was: str, username: str) -> None:
    """Change the account, if it still has the name `was`. Call `announce_username` after the commit."""
    if not player.is_staff:
        require_unlike_staff("username", username)
    try:
        with write_transaction():
            lock_player(player.pk)
            if not Player.objects.filter(pk=player.pk, username=was).update(username=username):
                raise ServiceError("name_changed", name=player.username)
            require_not_former(username, player.pk)
            FormerName.objects.get_or_create(player=player, username=was)
    except IntegrityError:
        raise ServiceError("username_taken", field="username", username=username) from None


def announce_username(player: Player) -> None:
    def apply(game: GameStep[Any]) -> None:
        player.refresh_from_db(fields=["username", "display_name"])  # so that the later of two changes wins everywhere
        management.change_username(game, player.pk, player.username, player.shown_name)

    joined = Member.objects.filter(player=player).values_list("table", flat=True)
    for table_id in {*(table.pk for table in tables_with(player)), *joined, solo_id(player.pk)}:
        with suppress(ServiceError):  # the table does not exist, or is busy and keeps the old name until they leave
            change_table(table_id, apply)
