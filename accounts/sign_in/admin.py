"""The admin's pages for outside providers. They are for superusers, since a provider can sign in as its players."""

from typing import Any
from urllib.parse import urlsplit

import allauth.account.admin
import allauth.mfa.admin
import allauth.socialaccount.admin  # noqa: F401
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin
from django.http import HttpRequest

from accounts.models import OPENID_CONNECT, Provider
from accounts.players.admin.groups import is_superuser
from blackjack_api.core.admin.parts import GuardedAdmin, ParsedField
from blackjack_api.values.service import parse_url

KINDS = {OPENID_CONNECT: "OpenID Connect", "discord": "Discord", "google": "Google"}

# allauth's own pages would show the secrets of second factors, and let staff attach an identity to any player.
admin.site.unregister([Authenticator, EmailAddress, SocialAccount, SocialApp, SocialToken])


def _parse_issuer(text: str) -> str:
    """Require HTTPS, since allauth trusts an ID token for having come straight from the provider."""
    parts = urlsplit(url := parse_url(text))
    if parts.scheme != "https" and parts.hostname not in ("localhost", "127.0.0.1"):
        raise ValueError("Give an https address.")
    return url.rstrip("/")


class ProviderForm(forms.ModelForm):  # type: ignore[type-arg]
    provider = forms.ChoiceField(label="Kind", choices=KINDS)
    provider_id = forms.SlugField(
        label="Id", max_length=40, required=False, help_text="For OpenID Connect: a word for its addresses here."
    )
    issuer = ParsedField(_parse_issuer, required=False, help_text="For OpenID Connect: such as https://id.example.org")
    secret = forms.CharField(
        label="Client secret",
        max_length=191,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is never shown again. Leave it empty to keep it.",
    )
    registers = forms.BooleanField(
        label="Admits newcomers", required=False, help_text="Its users can register even while registration is closed."
    )

    class Meta:
        model = Provider
        fields = ("name", "provider", "provider_id", "issuer", "client_id", "secret", "registers")
        help_texts = {"name": "What the button says.", "client_id": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.instance.settings, issuer=self.instance.settings.get("server_url"))
        for name in ("provider", "provider_id"):  # identities are stored under these
            self.fields[name].disabled = self.instance.pk is not None

    def clean_secret(self) -> str:
        return str(self.cleaned_data["secret"] or self.instance.secret)

    def clean(self) -> None:
        values = self.cleaned_data
        is_openid = values.get("provider") == OPENID_CONNECT
        for name in {"provider_id", "issuer"} & values.keys():
            if bool(values[name]) != is_openid:
                self.add_error(name, "OpenID Connect needs this." if is_openid else "Only OpenID Connect has this.")
        if self.errors:
            return
        taken = {each.public_id for each in Provider.objects.exclude(pk=self.instance.pk)}
        if values["provider_id"] in KINDS or (values["provider_id"] or values["provider"]) in taken:
            self.add_error("provider_id" if is_openid else "provider", "This is in use.")
        self.instance.settings |= {"server_url": values.get("issuer"), "registers": values["registers"]}


@admin.register(Provider)
class ProviderAdmin(GuardedAdmin):
    form = ProviderForm
    actions = None
    list_display = ("name", "kind", "players")

    def kind(self, provider: Provider) -> str:
        return KINDS[provider.provider]

    def players(self, provider: Provider) -> int:
        return provider.identities.count()

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return super().render_change_form(
            request, context | {"here": request.build_absolute_uri("/accounts")}, *args, **kwargs
        )

    def get_deleted_objects(self, providers: Any, request: HttpRequest) -> Any:
        counts = {"players' identities, with which they can never sign in again": self.players(providers[0])}
        return [str(providers[0])], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Provider) -> None:
        obj.identities.delete()  # or a later provider with this id could sign in as these players
        obj.delete()

    def has_view_permission(self, request: HttpRequest, obj: Provider | None = None) -> bool:
        return is_superuser(request)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission
