"""Deletes a player. Their hands and ledger entries stay, under an anonymous username."""

import secrets
from contextlib import suppress

from django.contrib.auth.hashers import make_password
from django.db import OperationalError
from django.db.models import F
from django.utils import timezone

from accounts.integrations.services.users import lock_app
from accounts.ledger.services.transactions import LedgerTransaction
from accounts.models import App, Erasure, Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.models import Table
from tables.players.services.erasure import delete_owned_rows, take_turn
from tables.players.services.removal import remove_everywhere

ERASING_SECONDS = 1  # spent on erasing within the request; a scheduled job does the rest


def _require_no_stake(player: Player) -> None:
    seated_at = list(player.seats.values_list("table", flat=True))
    for table in Table.objects.filter(pk__in=seated_at).defer("state"):
        if table.policies.chips.in_ledger and not table.policies.is_pool:  # an entry fee is settled for them
            raise ServiceError("chips_in_play", table=table.pk)


def delete_player(player: Player) -> None:
    """Delete a player. An app's player is unseated; anyone else must have left their seats, or gets an error.

    A request that stores data about a player calls `lock_player`, so it either commits before this or fails.
    """
    alias = player.username if player.app_id else f"deleted-{secrets.token_hex(6)}"  # an app user's is already random
    now = timezone.now()
    with write_transaction():
        if player.app_id:
            lock_app(player.app_id)  # for its count; every change locks an app before its bankrolls
        LedgerTransaction([player.pk], now).opening_balance(player.pk)  # while this lock is held, they cannot buy in
        undeleted = Player.objects.filter(pk=player.pk, deleted_at=None)
        if not (names := undeleted.select_for_update().values_list("username", "display_name", "external_id").first()):
            return
        if player.app_id:
            App.objects.filter(pk=player.app_id).update(player_count=F("player_count") - 1)
        else:
            _require_no_stake(player)
        blank: dict[str, object] = {
            "external_id": None,
            "display_name": "",
            "password": make_password(None),
            "last_login": None,
        }
        blank["display_name_locked"] = False
        undeleted.update(username=alias, is_active=False, has_limits=False, deleted_at=now, **blank)
        former = player.former_names.values_list("username", flat=True)
        erasure = Erasure.objects.create(player=player, names=[*names, *former])
        delete_owned_rows(player)
    with suppress(ServiceError, OperationalError):  # the player is deleted, however busy the database is now
        remove_everywhere(player)
        if ERASING_SECONDS:
            take_turn(erasure.pk, ERASING_SECONDS)
