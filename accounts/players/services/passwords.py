"""Checking and changing a password. A change can be retried if its response is lost."""

from datetime import timedelta

from django.contrib.auth import HASH_SESSION_KEY, authenticate
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Player
from accounts.players.services.credentials import REPLACED
from accounts.players.services.links import RECOVERING_UNTIL, is_recovering
from accounts.players.services.revocation import TOKEN_ID
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError, combined, invalid_field

RETRY_WINDOW = timedelta(minutes=10)
# The codes of Django's own validators, which are our reasons too.
_VALIDATOR_CODES = ("password_too_short", "password_too_common", "password_entirely_numeric", "password_too_similar")


def check_password(request: HttpRequest, *, username: str, password: str) -> Player:
    player = authenticate(request, username=username, password=password)
    if not isinstance(player, Player):
        raise ServiceError("wrong_credentials")
    return player


def set_password(
    request: HttpRequest, player_id: int, *, password: str, current_password: str = "", keep_token: int | None
) -> None:
    player = Player.objects.get(pk=player_id)
    username, had_password = player.username, player.has_usable_password()
    needs_current = had_password and not (keep_token is None and is_recovering(request.session))
    current_password_failed = needs_current and not authenticate(request, username=username, password=current_password)
    # If the new password already works, this is a retry of a change that succeeded, and nothing is changed again.
    if current_password_failed and not authenticate(request, username=username, password=password):
        raise ServiceError("wrong_current_password", field="current_password")
    if not current_password_failed:
        require_strong_password(password, player)
        player.set_password(password)  # slow by design, so before the transaction
    with write_transaction():
        if not current_password_failed:
            player.save(update_fields=["password"])
            if had_password:
                player.tokens.exclude(pk=keep_token or 0).delete()
        if keep_token is None:
            _replace_session(request.session, player)


def require_strong_password(password: str, player: Player) -> None:
    """Run Django's validators on a new password. A weak one that is already stored still signs in."""
    try:
        validate_password(password, player)
    except ValidationError as error:
        raise combined(
            ServiceError(each.code, field="password", **each.params or {})
            if each.code in _VALIDATOR_CODES
            else invalid_field("password", " ".join(each.messages))
            for each in error.error_list
        ) from None


def _replace_session(session: SessionBase, player: Player) -> None:
    """Start a new session, to shut out copies of the old cookie."""
    # The old session lasts ten minutes more, only so that this request can be retried.
    content = session.get(REPLACED) or dict(session.items())
    Session.objects.save(str(session.session_key), {REPLACED: content}, timezone.now() + RETRY_WINDOW)
    session.clear()
    # The caller knows the password, so the new session is not tied to a token, which the change may have revoked.
    session.update(content | {HASH_SESSION_KEY: player.get_session_auth_hash(), TOKEN_ID: None, RECOVERING_UNTIL: 0})
    session.create()
