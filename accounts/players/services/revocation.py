"""Revoking tokens, together with the browser sessions that they opened."""

from collections.abc import Collection

from django.contrib.sessions.models import Session

from accounts.models import Player, Token
from blackjack_api.core.db.transactions import lock_player, write_transaction

# A key in a session's data: the id of the token that opened it, or None if it depends on no token.
# Sessions stored by 0.2.0 and earlier lack the key, except those of apps' players.
TOKEN_ID = "token"


def revoke_tokens(player_id: int, token_ids: Collection[int]) -> int:
    """Delete those of the tokens that are the player's, and their sessions. Returns how many tokens that was."""
    with write_transaction():
        lock_player(player_id)  # saving a session takes this lock too, so none is missed
        tokens = Token.objects.filter(player=player_id, pk__in=token_ids)
        if not (created := dict(tokens.values_list("pk", "created_at"))):
            return 0
        # A session that does not name its token may come from any that existed when the player last signed in.
        ends_unnamed = Player.objects.filter(pk=player_id, last_login__gte=min(created.values())).exists()

        def must_end(session: Session) -> bool:
            content = session.get_decoded()
            return content[TOKEN_ID] in created if TOKEN_ID in content else ends_unnamed

        sessions = Session.objects.filter(owner__player=player_id)
        Session.objects.filter(pk__in=[session.pk for session in sessions if must_end(session)]).delete()
        tokens.delete()
    return len(created)
