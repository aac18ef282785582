from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from accounts.models import MAX_USERNAME_LENGTH
from blackjack_api.core.rate_limits import client_address, spend


class RateLimitedBackend(ModelBackend):
    """Rate-limits every password check, the admin's too. An app's players cannot sign in with a password."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> Any:
        if request is not None:
            spend("sign-ins", client_address(request))
            spend("sign-ins for one name", (username or "").strip().lower()[:MAX_USERNAME_LENGTH])
        player = super().authenticate(request, username, password, **kwargs)
        return None if player is None or player.app_id else player  # even if an operator gave them a password
