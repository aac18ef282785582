"""What happens when someone comes back from an outside provider. Only their id there and one name are kept."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base.constants import AuthProcess
from django.http import HttpRequest
from django.shortcuts import redirect, render

from accounts.models import Player, Policy, Provider
from accounts.players.services.registration import register_named
from accounts.players.services.ways_in import is_guest
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values.names import clean_display_name
from blackjack_api.values.service import SignInProvider


def listed_providers(request: HttpRequest) -> list[SignInProvider]:
    return [
        SignInProvider(
            each.public_id, each.name, request.build_absolute_uri(each.get_provider(request).get_login_url(request))
        )
        for each in Provider.objects.order_by("pk")
    ]


def _attach(sociallogin: SocialLogin, player: Player) -> None:
    # Not allauth's `connect`: it saves the whole player as read before the provider answered, and so could undo a ban.
    with write_transaction():
        lock_player(player.pk)
        sociallogin.user = sociallogin.account.user = player
        sociallogin.account.save()


class ProviderAdapter(DefaultSocialAccountAdapter):
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        """Drop all else that the provider sent, before allauth stores it. A surname would be on the leaderboard."""
        name = data.get("username") or data.get("first_name") or str(data.get("name") or "").partition(" ")[0]
        # Some providers give a mail address as the username.
        sociallogin.account.extra_data = {"name": clean_display_name(str(name).partition("@")[0])}
        sociallogin.email_addresses.clear()
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Give a new identity to the guest who is playing here, and let no guest lose their player unawares."""
        player: Any = request.user
        if not player.is_authenticated or sociallogin.user == player:
            return
        afterwards = sociallogin.get_redirect_url(request) or "/"
        if sociallogin.is_existing and is_guest(player):
            again = sociallogin.provider.get_login_url(request, next=afterwards)
            context = {"owner": sociallogin.user, "provider": sociallogin.provider, "again": again, "back": afterwards}
            raise ImmediateHttpResponse(render(request, "sign_in/switch_player.html", context))
        is_connecting = sociallogin.state.get("process") == AuthProcess.CONNECT
        if not sociallogin.is_existing and (is_connecting or is_guest(player)):
            _attach(sociallogin, player)
            raise ImmediateHttpResponse(redirect(afterwards))

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return bool(Policy.current().open_registration or sociallogin.provider.app.settings.get("registers"))

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        """Make a new player. An identity is never matched to an existing one by its name."""
        spend("registrations", client_address(request))
        with write_transaction():
            _attach(sociallogin, register_named(sociallogin.account.extra_data["name"]))
        return sociallogin.user
