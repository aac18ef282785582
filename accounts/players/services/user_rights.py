"""What an app lets its users do with a minted token, besides play. The key, and the public's players, may do it all."""

from accounts.models import USER_RIGHTS, App
from accounts.players.services.credentials import Credential
from blackjack_api.values.errors import ServiceError


def rights_of(credential: Credential) -> list[str]:
    """Return the caller's rights. They are read here and not at authentication, so that no move pays for them."""
    if credential.app_id is None or credential.key_id is not None:
        return list(USER_RIGHTS)
    return list(App.objects.values_list("users_may", flat=True).get(pk=credential.app_id))


def require_right(credential: Credential, right: str) -> None:
    if right not in rights_of(credential):
        raise ServiceError("user_may_not", right=right)
