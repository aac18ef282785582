"""Who is calling: a bearer token, or a browser's session."""

from django.contrib.auth import SESSION_KEY
from rest_framework import authentication
from rest_framework.request import Request

from accounts.models import Player
from accounts.passwords import REPLACED
from accounts.tokens import find_token
from blackjack_api.core import rate_limits
from blackjack_api.core.refusal import Refusal

# A proxy that guards the site has browsers send these, and may pass them on. They are not meant for us.
_PROXY_SCHEMES = ("basic", "digest", "negotiate", "ntlm")


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, int] | None:
        match request.META.get("HTTP_AUTHORIZATION", "").split():
            case []:
                return None
            case [scheme, *_] if scheme.lower() in _PROXY_SCHEMES:
                return None
            case [scheme, secret] if scheme.lower() in ("bearer", "token"):
                if found := find_token(secret):
                    return found
                rate_limits.spend("requests", rate_limits.client_address(request._request))
                raise Refusal("not_authenticated", "This token is unknown or revoked, or its player is disabled.")
        raise Refusal("not_authenticated", "The Authorization header must read `Bearer <token>`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Django's own request, so that DRF does not parse the body. Reading it first keeps it for the endpoint.
        request._request.body  # noqa: B018
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class ReplacedSessionAuthentication(SessionAuthentication):
    """Only for changing a password, which from such a session takes the new password."""

    def authenticate(self, request: Request) -> tuple[Player, None] | None:
        player_id = request._request.session.get(REPLACED, {}).get(SESSION_KEY)
        if not (player := Player.objects.filter(pk=player_id, is_active=True).first()):
            return None
        self.enforce_csrf(request)
        return player, None
