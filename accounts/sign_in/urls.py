"""The views of allauth that we use. Those for passwords, registration and mail are left out: the API has its own."""

from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from allauth.mfa.webauthn import views as webauthn
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.discord import views as discord
from allauth.socialaccount.providers.google import views as google
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.urls import path
from django.views.generic import RedirectView

from accounts.sign_in.guards import own_account_page, page, provider_page, staff_page
from accounts.sign_in.passkeys import AddPasskeyView, PasskeySignInView
from blackjack_api.core.api.routing import scheduled

_confirm_password = scheduled(pool="passwords")(own_account_page(account.reauthenticate))

urlpatterns = [
    path("", staff_page(mfa.index), name="mfa_index"),
    path("login/", RedirectView.as_view(url="/#/sign-in"), name="account_login"),
    path("logout/", page(account.logout), name="account_logout"),
    path("second-factor/", page(mfa.authenticate), name="mfa_authenticate"),
    path("confirm/", _confirm_password, name="account_reauthenticate"),
    path("confirm/code/", own_account_page(mfa.reauthenticate), name="mfa_reauthenticate"),
    path("confirm/passkey/", own_account_page(webauthn.reauthenticate_webauthn), name="mfa_reauthenticate_webauthn"),
    path("authenticator/add/", staff_page(totp.activate_totp), name="mfa_activate_totp"),
    path("authenticator/remove/", staff_page(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path("recovery-codes/", staff_page(codes.view_recovery_codes), name="mfa_view_recovery_codes"),
    path("recovery-codes/new/", staff_page(codes.generate_recovery_codes), name="mfa_generate_recovery_codes"),
    path("recovery-codes/download/", staff_page(codes.download_recovery_codes), name="mfa_download_recovery_codes"),
    path("passkeys/", own_account_page(webauthn.list_webauthn), name="mfa_list_webauthn"),
    path("passkeys/add/", own_account_page(AddPasskeyView.as_view()), name="mfa_add_webauthn"),
    path("passkeys/login/", page(PasskeySignInView.as_view()), name="mfa_login_webauthn"),
    path("passkeys/<int:pk>/edit/", own_account_page(webauthn.edit_webauthn), name="mfa_edit_webauthn"),
    path("passkeys/<int:pk>/remove/", own_account_page(webauthn.remove_webauthn), name="mfa_remove_webauthn"),
    path("providers/", own_account_page(social.connections), name="socialaccount_connections"),
    path("providers/cancelled/", RedirectView.as_view(url="/#/return"), name="socialaccount_login_cancelled"),
    path("discord/login/", provider_page(discord.oauth2_login), name="discord_login"),
    path("discord/login/callback/", provider_page(discord.oauth2_callback), name="discord_callback"),
    path("google/login/", provider_page(google.oauth2_login), name="google_login"),
    path("google/login/callback/", provider_page(google.oauth2_callback), name="google_callback"),
    path("oidc/<slug:provider_id>/login/", provider_page(oidc.login), name="openid_connect_login"),
    path("oidc/<slug:provider_id>/login/callback/", provider_page(oidc.callback), name="openid_connect_callback"),
]
