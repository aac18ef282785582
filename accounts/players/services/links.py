"""Sign-in links. Each belongs to a token that an app has minted, and opens one browser session in its place."""

import secrets

from accounts.integrations.services.apps import secret_digest
from accounts.models import Token
from accounts.players.services.bans import require_not_banned
from accounts.players.services.credentials import Credential, session_credential
from blackjack_api.values.errors import ServiceError

LINK_DIGEST = "link"  # a key in a session's data: the digest of the link that opened it


def new_link_secret() -> str:
    return secrets.token_hex(24)  # no punctuation, which a chat could take for markup or for the end of the address


def _digests(secret: str, browser: str) -> list[str]:
    """Return what `Token.link_digest` holds before the link is spent, and after this browser has spent it."""
    return [secret_digest(secret), secret_digest(f"{secret} {browser}")]


def find_link(secret: str, browser: str) -> Credential:
    """Return the credential of a link's token. `browser` is the secret of the caller's CSRF cookie.

    A spent link is still found for the browser that spent it, which may have lost the response. Signing in replaces
    that cookie, so this ends as soon as a response arrives.
    """
    token = Token.objects.select_related("player").filter(link_digest__in=_digests(secret, browser)).first()
    if token and (credential := session_credential(token.player, token.pk)):
        require_not_banned(credential.player or token.player, forbidden=True)
        return credential
    raise ServiceError("link_spent_or_expired")


def spend_link(token_id: int | None, secret: str, browser: str) -> None:
    """Take the link from every other browser. Of two that try at once, one gets an error."""
    unspent, spent = _digests(secret, browser)
    if not Token.objects.filter(pk=token_id or 0, link_digest__in=[unspent, spent]).update(link_digest=spent):
        raise ServiceError("link_spent_or_expired")
