"""Tickets: signed notes that let a request without headers borrow a credential, for one purpose and a short time.

Anyone can read a ticket, so it holds only row ids and keyed digests. Nothing is stored.
"""

import time
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.core import signing
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import App, Player
from accounts.players.services.credentials import Credential, revoked_among
from blackjack_api.values.errors import ServiceError

TICKET_SECONDS = 24 * 3600
_SALT = "blackjack.ticket"


class Ticket(NamedTuple):
    purpose: str  # what it may be used for; the endpoint that accepts it compares this
    expires_at: int  # in seconds since the epoch
    player_id: int | None
    token_id: int | None
    key_id: int | None
    app_id: int | None
    has_session: bool
    caller_digest: str
    invite_digest: str | None

    def was_made_with(self, invite: str) -> bool:
        return constant_time_compare(self.invite_digest or "", _digest(invite))


def _digest(text: str) -> str:
    return salted_hmac(_SALT, text, algorithm="sha256").hexdigest()[:32]


def _caller_digest(credential: Credential) -> str:
    # The username is in it because a player's id can be given out again after a restore.
    username = credential.player and credential.player.username
    return _digest(f"{username} {credential.session_key} {credential.session_hash}")


def issue_ticket(credential: Credential, purpose: str, invite: str | None) -> str:
    ticket = Ticket(
        purpose=purpose,
        expires_at=int(time.time()) + TICKET_SECONDS,
        player_id=credential.player.pk if credential.player else None,
        token_id=credential.token_id,
        key_id=credential.key_id,
        app_id=credential.app_id,
        has_session=credential.session_key is not None,
        caller_digest=_caller_digest(credential),
        invite_digest=_digest(invite) if invite else None,
    )
    return signing.Signer(salt=_SALT).sign_object(ticket)


def read_ticket(text: str) -> tuple[Ticket, Credential]:
    """Return a ticket and the credential that asked for it, if both are still good."""
    try:
        ticket = Ticket(*signing.Signer(salt=_SALT).unsign_object(text))
    except signing.BadSignature:
        raise ServiceError("ticket_unknown") from None
    if time.time() < ticket.expires_at:
        for credential in _candidates(ticket):
            if _caller_digest(credential) == ticket.caller_digest and not revoked_among({credential}):
                return ticket, credential
    raise ServiceError("ticket_unknown")


def _candidates(ticket: Ticket) -> list[Credential]:
    """Return the credentials that a ticket may stand for. It cannot name a session, whose only id is its secret."""
    player = Player.objects.filter(pk=ticket.player_id).first() if ticket.player_id else None
    limit = App.objects.filter(pk=ticket.app_id).values_list("requests_per_minute", flat=True) if ticket.app_id else []
    credential = Credential(
        player, ticket.token_id, key_id=ticket.key_id, app_id=ticket.app_id, app_requests_per_minute=sum(limit)
    )
    if not (player and ticket.has_session):
        return [credential]
    session_hash = player.get_session_auth_hash()
    keys = Session.objects.filter(owner__player=player).values_list("pk", flat=True)
    return [credential._replace(session_key=key, session_hash=session_hash) for key in keys]
