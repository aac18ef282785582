"""What a caller signed in with, for checking later that it still holds."""

from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import Player, Token
from blackjack_api.core.endpoints import Call


class Credential(NamedTuple):
    """A token, or else a session, which also ends when the player's session hash changes."""

    player: int
    token_id: int | None = None
    session_key: str | None = None
    session_hash: str | None = None


def credential_of(call: Call) -> Credential | None:
    if call.user is None:
        return None
    if call.credential is not None:
        return Credential(call.user.pk, token_id=call.credential)
    return Credential(
        call.user.pk, session_key=call.request.session.session_key, session_hash=call.user.get_session_auth_hash()
    )


def revoked_among(credentials: set[Credential]) -> set[Credential]:
    enabled = Player.objects.filter(pk__in={each.player for each in credentials}, is_active=True)
    players = enabled.only("password", "sessions_ended_at").in_bulk()
    tokens = Token.objects.filter(pk__in={each.token_id for each in credentials if each.token_id})
    sessions = Session.objects.filter(
        pk__in={each.session_key for each in credentials if each.session_key}, expire_date__gt=timezone.now()
    )
    token_ids, session_keys = set(tokens.values_list("pk", flat=True)), set(sessions.values_list("pk", flat=True))

    def holds(each: Credential) -> bool:
        if each.token_id:
            return each.player in players and each.token_id in token_ids
        player = players.get(each.player)
        return (
            each.session_key in session_keys
            and player is not None
            and player.get_session_auth_hash() == each.session_hash
        )

    return {each for each in credentials if not holds(each)}
