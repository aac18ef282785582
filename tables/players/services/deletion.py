"""Deleting a player. Their hands and ledger lines stay, under a username that leads to nobody."""

import secrets
from contextlib import suppress

from django.contrib.auth.hashers import make_password
from django.db import OperationalError
from django.utils import timezone

from accounts.ledger.services.transactions import LedgerTransaction
from accounts.models import Erasure, Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.models.policies import AT_LEDGER_TABLE
from tables.players.services.erasure import delete_belongings, take_turn
from tables.players.services.removal import remove_everywhere

ERASING_SECONDS = 1  # within the request; the clock does the rest


def delete_player(player: Player) -> None:
    """An app's player is taken from their seats. Anyone else must have left them, and is refused otherwise.

    A request that would add to what is kept about them calls `lock_player`. So it either ends first, or is refused.
    """
    alias = player.username if player.app_id else f"deleted-{secrets.token_hex(6)}"  # an app's is random already
    now = timezone.now()
    with write_transaction():
        LedgerTransaction([player.pk], now).opening_balance(player.pk)  # while this lock is held, they cannot buy in
        present = Player.objects.filter(pk=player.pk, deleted_at=None)
        if not (names := present.select_for_update().values_list("username", "display_name", "external_id").first()):
            return
        if not player.app_id and (seat := player.seats.filter(AT_LEDGER_TABLE).first()):
            raise ServiceError("chips_in_play", table=seat.table_id)
        blank = {"external_id": None, "display_name": "", "password": make_password(None), "last_login": None}
        present.update(username=alias, is_active=False, has_limits=False, deleted_at=now, **blank)
        erasure = Erasure.objects.create(player=player, names=list(names))
        delete_belongings(player)
    with suppress(ServiceError, OperationalError):  # the player is deleted, however busy the database is now
        remove_everywhere(player)
        if ERASING_SECONDS:
            take_turn(erasure.pk, ERASING_SECONDS)
