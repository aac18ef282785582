"""What a caller may do, which follows from what they signed in with."""

from typing import Any, NamedTuple

from rest_framework.request import Request

from accounts.models import Player
from blackjack_api.api.permissions import SignedInUnlessPublic
from blackjack_api.values.refusals import Refusal


class Credential(NamedTuple):
    """A request's `auth`: a token, or else a session, which holds while the player's session hash stays the same."""

    player: Player
    token_id: int | None = None
    session_key: str | None = None
    session_hash: str | None = None

    def require(self, permission: str, instead: str = "") -> None:
        if not (self.player.is_staff and self.player.has_perm(permission)):
            raise Refusal("forbidden", f"This is for staff with the permission {permission}. {instead}".strip())

    @property
    def may_open_session(self) -> bool:
        """A session of staff opens the admin, which a token must not."""
        return not self.player.is_staff


class MayAdjustBankrolls(SignedInUnlessPublic):
    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method == "POST" and isinstance(request.auth, Credential):
            request.auth.require("accounts.adjust_bankroll")
        return super().has_permission(request, view)
