"""The second factor of staff. django-allauth stores and checks it; this says who needs one, and who has passed one."""

from typing import Any

from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.models import Authenticator
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.http import HttpRequest

from accounts.models import Player, Policy, Token
from blackjack_api.values.errors import ServiceError

_PASSED_BY = "second_factor"  # a key in a session's data: the id of the player who passed one in this session


def is_required(player: Player) -> bool:
    return player.is_staff and Policy.current().staff_need_second_factor


def has_second_factor(player: Player) -> bool:
    """Only staff have one. Anyone else's passkey is another way in, and does not guard their password."""
    return player.is_staff and Authenticator.objects.filter(user=player).exists()


def check_code(player: Player, code: str | None) -> bool:
    """Check the code that came with a correct password, if the player needs one. Returns whether they passed one."""
    if not has_second_factor(player):
        if is_required(player):
            raise ServiceError("second_factor_not_set_up")
        return False
    if not code:
        raise ServiceError("second_factor_missing")
    form = AuthenticateForm(user=player, data={"code": code})
    if not form.is_valid():
        is_locked = form.has_error("code", "too_many_login_attempts")
        raise ServiceError("too_many_codes", retry_after=300) if is_locked else ServiceError("second_factor_wrong")
    form.authenticator.record_usage()
    return True


def note_passed(request: HttpRequest, user: Player, **_: Any) -> None:
    request.session[_PASSED_BY] = user.pk


def has_passed(session: SessionBase, player: Player) -> bool:
    return bool(session.get(_PASSED_BY) == player.pk)


def session_falls_short(session: SessionBase, player: Player) -> bool:
    return not has_passed(session, player) and is_required(player)


def token_falls_short(token_id: int, player: Player) -> bool:
    return is_required(player) and Token.objects.filter(pk=token_id, passed_second_factor=False).exists()


def stored_session_passed(key: str) -> bool:
    return any(_PASSED_BY in session.get_decoded() for session in Session.objects.filter(pk=key))
