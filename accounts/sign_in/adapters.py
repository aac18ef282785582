"""Our answers to allauth's questions about signing in and about second factors."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.stages import AuthenticateStage
from django.http import HttpRequest

from accounts.players.services.bans import require_not_banned
from accounts.players.services.sessions import has_just_signed_in
from blackjack_api.core.models import Service
from blackjack_api.core.rate_limits import client_address


class StaffSecondFactorStage(AuthenticateStage):
    def handle(self) -> Any:
        """allauth would also ask a player for their passkey after their provider."""
        player: Any = self.login.user
        return super().handle() if player.is_staff else (None, True)


class AccountAdapter(DefaultAccountAdapter):
    def get_login_stages(self) -> list[str]:
        return [f"{__name__}.{StaffSecondFactorStage.__name__}"]

    def pre_login(self, request: HttpRequest, user: Any, **details: Any) -> None:
        require_not_banned(user, forbidden=True)

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def is_reauthentication_required(self, **details: Any) -> bool:
        """Ask for a password or a passkey before a way in is added or removed, if the player has one to give."""
        return not has_just_signed_in(self.request.session) and bool(
            self.get_reauthentication_methods(self.request.user)
        )


class MFAAdapter(DefaultMFAAdapter):
    def get_totp_issuer(self) -> str:
        return Service.current().name

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {**super().get_public_key_credential_rp_entity(), "name": Service.current().name}

    def generate_authenticator_name(self, user: Any, type: Any) -> str:
        return f"Passkey {user.authenticator_set.filter(type=type).count() + 1}"
