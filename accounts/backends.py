from typing import Any

from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.http import HttpRequest

from accounts.ledger.services.seasons import with_awaits_season
from accounts.models import MAX_USERNAME_LENGTH, Player
from accounts.players.services import bans
from blackjack_api.core.rate_limits import client_address, spend


class RateLimitedBackend(ModelBackend):
    """Rate-limits every password check, the admin's too. An app's players cannot sign in with a password."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> Any:
        if request is not None:
            spend("sign-ins", client_address(request))
            spend("sign-ins for one name", (username or "").strip().lower()[:MAX_USERNAME_LENGTH])
        player = AllowAllUsersModelBackend().authenticate(request, username, password, **kwargs)
        if player is None or player.app_id:  # even if an operator gave them a password
            return None
        bans.require_not_banned(player)  # only now, so that a wrong password learns nothing
        return player

    def user_can_authenticate(self, user: Any) -> bool:
        return bans.refusal(user) is None

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        """Whoever may change players may also moderate them."""
        held = super().get_all_permissions(user_obj, obj)
        return held | {"accounts.moderate_player"} if "accounts.change_player" in held else held

    def get_user(self, user_id: Any) -> Player | None:
        """Read a session's player, and in the same statement whether a new season has yet to reach them."""
        player = with_awaits_season(Player.objects.filter(pk=user_id)).first()
        return player if player and self.user_can_authenticate(player) else None
