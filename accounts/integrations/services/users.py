"""Finding the player for an app's user, and creating it on first use."""

import secrets

from django.contrib.auth.hashers import make_password
from django.db.models import F

from accounts.models import App, Player
from blackjack_api.core import idempotency
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError


def lock_app(app_id: int) -> App:
    """Lock and return an app's row, so that concurrent requests cannot exceed one of its caps."""
    return App.objects.select_for_update(no_key=True).get(pk=app_id)


def player_of(app_id: int, external_id: str, key: str | None = None) -> tuple[Player, bool]:
    """Return the user's player, and whether this call created it. One idempotency `key` creates it only once."""
    users = Player.objects.filter(app=app_id, external_id__isnull=False)
    if player := users.filter(external_id=external_id).first():
        return player, False
    with write_transaction():
        app = lock_app(app_id)
        if player := users.filter(external_id=external_id).first():  # a concurrent request created it
            return player, False
        if key:
            idempotency.require_new_key_for_user(idempotency.holder_for_user(app_id, external_id), key)
        if app.player_count >= app.most_players:
            raise ServiceError("app_player_limit", max=app.most_players)
        App.objects.filter(pk=app_id).update(player_count=F("player_count") + 1)
        # A username is seen by others, so it says nothing of the user.
        username, password = f"user-{secrets.token_hex(8)}", make_password(None)
        return Player.objects.create(username=username, password=password, app=app, external_id=external_id), True
