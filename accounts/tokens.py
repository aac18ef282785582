"""Bearer tokens."""

import hashlib
import secrets

from accounts.models import Player, Token
from blackjack_api.core.database import write_transaction
from blackjack_api.core.queries import fetch_one

MOST_PER_PLAYER = 100  # a new one then revokes the oldest

_PLAYER_FIELDS = ("id", "is_superuser", "username", "is_active", "is_staff", "is_bot")  # in the model's order
_FIND = (
    f"SELECT token.id, {', '.join(f'player.{name}' for name in _PLAYER_FIELDS)} FROM accounts_token token"
    " JOIN accounts_player player ON player.id = token.player_id WHERE token.digest = %s AND player.is_active"
)


def _digest(secret: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(player: Player, *, sign_up_digest: str | None = None) -> str:
    secret = f"bj_{secrets.token_urlsafe(32)}"
    with write_transaction():
        Token.objects.create(player=player, digest=_digest(secret), prefix=secret[:9], sign_up_digest=sign_up_digest)
        if surplus := list(player.tokens.order_by("-pk").values_list("pk", flat=True)[MOST_PER_PLAYER:]):
            Token.objects.filter(pk__in=surplus).delete()
    return secret


def find_token(secret: str) -> tuple[Player, int] | None:
    """The enabled player who holds this token, and the token's id."""
    row = fetch_one(_FIND, [_digest(secret)])
    return (Player.from_db("default", _PLAYER_FIELDS, row[1:]), row[0]) if row else None
