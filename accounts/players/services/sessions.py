"""Browser sessions: the cap on a player's, and their link to the token that opened them."""

import time
from datetime import UTC
from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.ledger.services.seasons import awaits_season_sql
from accounts.models import Player, SessionOwner, Token
from accounts.players.services.credentials import REPLACED, Credential, session_credential
from accounts.players.services.links import is_recovering
from accounts.players.services.revocation import TOKEN_ID, revoke_tokens
from accounts.players.services.ways_in import is_guest
from blackjack_api.core.db import group_commit
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError

MAX_PER_PLAYER = 100  # a new one then ends the oldest
JUST_NOW_SECONDS = 300
_SIGNED_IN_AT = "signed_in_at"  # in a session's data, in seconds since the epoch

# `Player.from_db` needs these in the model's order.
_PLAYER_COLUMNS = (
    "id password is_superuser username is_active is_staff is_bot sessions_ended_at display_name app_id external_id"
    " has_limits"
)
_PLAYER_FIELDS = _PLAYER_COLUMNS.split()
_FIND_SESSION = f"""
    SELECT stored.session_data, stored.expire_date, {awaits_season_sql("player")},
        {", ".join(f"player.{name}" for name in _PLAYER_FIELDS)}
    FROM django_session stored JOIN accounts_sessionowner link ON link.session_id = stored.session_key
        JOIN accounts_player player ON player.id = link.player_id
    WHERE stored.session_key = %s AND player.is_active AND NOT player.is_staff
"""


def find_ordinary_session(session: SessionBase) -> Credential | None:
    """Check a session in one query, which a group commit can share. Django takes two, and builds each anew.

    None means only that Django must decide: the session may have ended, or be that of staff or of a banned player.
    """
    if not (session.session_key and (rows := group_commit.read(_FIND_SESSION, [session.session_key]))):
        return None
    stored, expires_at, awaits_season, *columns = rows[0]
    content, player = session.decode(stored), Player.from_db("default", _PLAYER_FIELDS, columns)
    player.awaits_season = bool(awaits_season)
    # SQLite gives its times, which are in UTC, without a zone.
    player.sessions_ended_at = player.sessions_ended_at and player.sessions_ended_at.replace(tzinfo=UTC)
    session_hash = player.get_session_auth_hash()
    is_valid = (
        expires_at.replace(tzinfo=UTC) > timezone.now()
        and content.get(SESSION_KEY) == str(player.pk)
        and content.get(BACKEND_SESSION_KEY) in settings.AUTHENTICATION_BACKENDS
        and constant_time_compare(content.get(HASH_SESSION_KEY, ""), session_hash)
    )
    credential = session_credential(player, content.get(TOKEN_ID)) if is_valid else None
    return credential and credential._replace(player=player, session_key=session.session_key, session_hash=session_hash)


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
