"""Sign-in links, each of which opens one browser session.

A link belongs to a token. An app mints that for its user; for a link from staff, it is one whose secret nobody has.
"""

import secrets
import time
from datetime import timedelta

from django.contrib.sessions.backends.base import SessionBase
from django.utils import timezone

from accounts.integrations.services.apps import secret_digest
from accounts.models import Player, Token
from accounts.players.services.bans import require_not_banned
from accounts.players.services.credentials import Credential, issue_token, session_credential
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_milliseconds

LINK_DIGEST = "link"  # a key in a session's data: the digest of the link that opened it
RECOVERING_UNTIL = "recovering_until"  # another, in seconds since the epoch; see `is_recovering`
STAFF_LINK_LASTS = timedelta(days=1)
RECOVERY_SECONDS = 3600


def new_link_secret() -> str:
    return secrets.token_hex(24)  # no punctuation, which a chat could take for markup or for the end of the address


def issue_staff_link(player: Player) -> str:
    """Return the secret of a new link for a public player. Any earlier one stops working."""
    secret = new_link_secret()
    with write_transaction():
        lock_player(player.pk)
        player.tokens.filter(link_digest__isnull=False).delete()
        issue_token(player, expires_at=to_milliseconds(timezone.now() + STAFF_LINK_LASTS), link_secret=secret)
    return secret


def is_recovering(session: SessionBase) -> bool:
    """Return whether a link from staff has just opened this session. The player may then replace a lost password."""
    return bool(time.time() < session.get(RECOVERING_UNTIL, 0))


def _digests(secret: str, browser: str) -> list[str]:
    """Return what `Token.link_digest` holds before the link is spent, and after this browser has spent it."""
    return [secret_digest(secret), secret_digest(f"{secret} {browser}")]


def find_link(secret: str, browser: str) -> Credential:
    """Return the credential of a link's token. `browser` is the secret of the caller's CSRF cookie.

    A spent link is still found for the browser that spent it, which may have lost the response. Signing in replaces
    that cookie, so this ends as soon as a response arrives.
    """
    # Someone who has since become staff has no use of their link, which would get round a second factor.
    tokens = Token.objects.filter(expires_at__gt=to_milliseconds(timezone.now()), player__is_staff=False)
    token = tokens.select_related("player").filter(link_digest__in=_digests(secret, browser)).first()
    if token and (credential := session_credential(token.player, token.pk)):
        require_not_banned(credential.player or token.player, forbidden=True)
        return credential._replace(token_id=token.pk)
    raise ServiceError("link_spent_or_expired")


def spend_link(token_id: int | None, secret: str, browser: str) -> None:
    """Take the link from every other browser. Of two that try at once, one gets an error."""
    unspent, spent = _digests(secret, browser)
    if not Token.objects.filter(pk=token_id or 0, link_digest__in=[unspent, spent]).update(link_digest=spent):
        raise ServiceError("link_spent_or_expired")
