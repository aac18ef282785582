"""Lets a locked-out member of staff back in. It is for whoever can run commands on the server."""

import secrets

from accounts.models import Player
from accounts.players.services import bans
from accounts.players.services.ways_in import remove_authenticators
from blackjack_api.core.action_log import PLAYER, LoggedAction, log_action
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import CacheEntry


def unlock(player: Player, *, new_password: bool) -> str | None:
    """Remove their second factors and any ban. Returns their new password, if one was asked for."""
    if password := secrets.token_urlsafe(15) if new_password else None:
        player.set_password(password)  # slow by design, so before the transaction
    with write_transaction():
        bans.lift(player.pk, bans.ban_version(player.pk))
        remove_authenticators(player)
        CacheEntry.objects.filter(cache_key__contains="login_failed").delete()  # wrong codes would block a new factor
        if password:
            player.save(update_fields=["password"])
            player.tokens.all().delete()
        action = LoggedAction(f"Unlocked {PLAYER} from the command line", player.username, player.pk)
        log_action(player.pk, Player, player.pk, action, name=player.username)
    return password
