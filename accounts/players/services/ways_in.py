"""A player's ways to sign in besides a password: passkeys, second factors, and identities at outside providers."""

from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount

from accounts.models import Player


def is_guest(player: Player) -> bool:
    """Return whether a session or a token is all that this player has to come back with."""
    if player.app_id or player.has_usable_password():
        return False
    return not (
        Authenticator.objects.filter(user=player).exists() or SocialAccount.objects.filter(user=player).exists()
    )


def describe_ways_in(player: Player) -> dict[str, list[dict[str, Any]]]:
    """Return what is stored of them, without any secret."""
    identities = SocialAccount.objects.filter(user=player).order_by("pk")
    return {
        "outside_identities": [
            {
                "provider": each.provider,
                "id": each.uid,
                "name": each.extra_data.get("name"),
                "added_at": each.date_joined,
                "last_used_at": each.last_login,
            }
            for each in identities
        ],
        "passkeys_and_second_factors": [
            {"type": each.type, "name": str(each), "added_at": each.created_at, "last_used_at": each.last_used_at}
            for each in Authenticator.objects.filter(user=player).order_by("pk")
        ],
    }


def remove_authenticators(player: Player) -> None:
    Authenticator.objects.filter(user=player).delete()


def remove_ways_in(player: Player) -> None:
    remove_authenticators(player)
    SocialAccount.objects.filter(user=player).delete()
