"""Browser sessions: the cap on a player's, and their link to the token that opened them."""

import time
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Player, SessionOwner, Token
from accounts.players.services.credentials import REPLACED
from accounts.players.services.links import is_recovering
from accounts.players.services.revocation import TOKEN_ID, revoke_tokens
from accounts.players.services.ways_in import is_guest
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError

MAX_PER_PLAYER = 100  # a new one then ends the oldest
JUST_NOW_SECONDS = 300
_SIGNED_IN_AT = "signed_in_at"  # in a session's data, in seconds since the epoch


def make_room_for_session(instance: Session, **_: Any) -> None:
    """Record a session as its player's newest, and delete any over the cap. Runs in the transaction that saves it."""
    content = instance.get_decoded()
    if not (player_id := content.get(SESSION_KEY) or content.get(REPLACED, {}).get(SESSION_KEY)):
        return
    with write_transaction():
        lock_player(player_id)  # otherwise two at once could exceed the cap
        SessionOwner.objects.filter(session=instance.pk).delete()
        others = Session.objects.filter(owner__player=player_id, expire_date__gt=timezone.now())
        if surplus := list(others.order_by("-owner__pk").values_list("pk", flat=True)[MAX_PER_PLAYER - 1 :]):
            Session.objects.filter(pk__in=surplus).delete()
        SessionOwner.objects.create(session_id=instance.pk, player_id=player_id)


def note_sign_in(request: HttpRequest, **_: Any) -> None:
    request.session[_SIGNED_IN_AT] = int(time.time())


def has_just_signed_in(session: SessionBase) -> bool:
    """Return whether the player has just proved who they are. A token is no proof, since it may have been stolen."""
    is_fresh = time.time() - session.get(_SIGNED_IN_AT, 0) < JUST_NOW_SECONDS
    return is_recovering(session) or (is_fresh and not session.get(TOKEN_ID))


def unlink_token(request: HttpRequest, **_: Any) -> None:
    """Unlink a session from its token at sign-in. Django reuses the session of a player who signs in again."""
    if request.session.get(TOKEN_ID):
        request.session.cycle_key()  # a copy of the old cookie must not outlive that token
    request.session[TOKEN_ID] = None


def hand_over(session: SessionBase, player: Player) -> None:
    """Revoke the token that opened a session, and keep the session. Doing it again changes nothing."""
    if not (token_id := session.get(TOKEN_ID)):
        return
    # Whoever holds a guest's token could set a password anyway. Anyone else's session must stay revocable.
    if not is_guest(player):
        raise ServiceError("not_a_guest")
    with write_transaction():
        lock_player(player.pk)
        if not Token.objects.filter(pk=token_id).exists():
            raise ServiceError("session_token_revoked")
        session[TOKEN_ID] = None
        session.save()
        revoke_tokens(player.pk, [token_id])
