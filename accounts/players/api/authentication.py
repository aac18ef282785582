"""DRF's authentication classes: a bearer token, an app's key, or a browser's session."""

import time
from datetime import timedelta
from typing import Any, cast

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.crypto import constant_time_compare
from rest_framework import authentication
from rest_framework.request import Request

from accounts.models import Player
from accounts.players.services import bans, second_factor
from accounts.players.services.credentials import REPLACED, Credential, find_key, find_token, session_credential
from accounts.players.services.revocation import TOKEN_ID
from accounts.players.services.sessions import find_ordinary_session
from blackjack_api.core.api.problems import WHY_SIGNED_OUT
from blackjack_api.core.api.routing import DEFAULT_SCHEDULING
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import APP_KEY_PREFIX, PLAYER_HEADER

SESSION_LIFETIME = timedelta(days=365)  # from its last use; a guest has no password to come back with
RENEW_AFTER = timedelta(days=1)  # so that a session is not written on every request
_RENEWED_AT = "renewed_at"  # in a session's data, in seconds since the epoch
_PLAYER_HEADER_KEY = f"HTTP_{PLAYER_HEADER.upper().replace('-', '_')}"


def _reject_player_header(request: Request) -> None:
    if _PLAYER_HEADER_KEY in request.META:
        raise ServiceError("needs_app_key")


# A proxy in front of the site may pass on its own Authorization header. These schemes are ignored.
_PROXY_SCHEMES = ("basic", "digest", "negotiate", "ntlm")


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        match request.META.get("HTTP_AUTHORIZATION", "").split():
            case []:
                return None
            case [scheme, *_] if scheme.lower() in _PROXY_SCHEMES:
                return None
            case [scheme, secret] if scheme.lower() in ("bearer", "token"):
                if secret.startswith(APP_KEY_PREFIX):
                    request_key = request.META.get("HTTP_IDEMPOTENCY_KEY")
                    credential = find_key(secret, request.META.get(_PLAYER_HEADER_KEY), request_key)
                elif credential := find_token(secret):
                    _reject_player_header(request)
                if credential:
                    return credential.player or AnonymousUser(), credential
                spend("requests", client_address(request._request))
                raise ServiceError("key_unknown" if secret.startswith(APP_KEY_PREFIX) else "token_unknown")
        raise ServiceError("malformed_authorization")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def renew_session(request: HttpRequest) -> None:
    """Give the session a full lifetime from now. Django's middleware then saves its row and sends both cookies."""
    request.session[_RENEWED_AT] = int(time.time())
    request.session.set_expiry(int(SESSION_LIFETIME.total_seconds()))
    get_token(request)


def _is_renewal_due(request: HttpRequest) -> bool:
    # Only on a plain read. A failed save must not spoil the response to a move that has been made, and the first
    # response to a long poll is thrown away with its cookies.
    is_plain_read = request.method == "GET" and "wait" not in request.GET
    return is_plain_read and time.time() - request.session.get(_RENEWED_AT, 0) > RENEW_AFTER.total_seconds()


def _note_ban(request: HttpRequest) -> None:
    """If only a ban keeps this session out, note that. The caller stays a visitor, who can still read public pages."""
    session = request.session
    player = Player.objects.filter(pk=session[SESSION_KEY], is_active=False, deleted_at=None).first()
    is_theirs = player and constant_time_compare(session.get(HASH_SESSION_KEY, ""), player.get_session_auth_hash())
    if player and is_theirs and session_credential(player, session.get(TOKEN_ID)):
        request.META[WHY_SIGNED_OUT] = bans.refusal(player)


def _changes_table(request: Request) -> bool:
    """Such a request is the commonest, and neither reads the session's data nor renews it."""
    scheduling = getattr(request.parser_context["view"], "scheduling", DEFAULT_SCHEDULING)
    return scheduling.changes_table and scheduling.is_write(request.META) and hasattr(request._request, "session")


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, Any] | None:
        if _changes_table(request) and (ordinary := find_ordinary_session(request._request.session)):
            self.enforce_csrf(request)
            _reject_player_header(request)
            return cast(Player, ordinary.player), ordinary
        if not (found := super().authenticate(request)):
            if SESSION_KEY in getattr(request._request, "session", {}):
                _note_ban(request._request)
            return None
        _reject_player_header(request)
        player, session = found[0], request._request.session
        credential = session_credential(player, session.get(TOKEN_ID))
        if not credential or second_factor.session_falls_short(session, player):
            return None
        if not (player.app_id or player.is_staff) and _is_renewal_due(request._request):
            renew_session(request._request)
        return player, credential._replace(session_key=session.session_key, session_hash=player.get_session_auth_hash())

    def enforce_csrf(self, request: Request) -> None:
        # Check Django's own request, so that DRF does not parse the body. Reading the body first caches it.
        request._request.body  # noqa: B018
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class ReplacedSessionAuthentication(SessionAuthentication):
    """Accepts a session that a password change ended, only so that it can repeat that change."""

    def authenticate(self, request: Request) -> tuple[Player, Any] | None:
        player_id = request._request.session.get(REPLACED, {}).get(SESSION_KEY)
        if not (player := Player.objects.filter(pk=player_id, is_active=True).first()):
            return None
        self.enforce_csrf(request)
        return player, Credential(player)
