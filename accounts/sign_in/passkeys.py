"""allauth's views for passkeys. The browser table calls them in the background, so that each takes one click."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn.forms import AddWebAuthnForm
from allauth.mfa.webauthn.views import AddWebAuthnView, LoginWebAuthnView
from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect

from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError

MAX_PASSKEYS = 20


class PasskeyForm(AddWebAuthnForm):
    name = forms.CharField(required=False, max_length=60)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A key that cannot sign in alone is only a second factor, which is for staff.
        self.fields["passwordless"].initial, self.fields["passwordless"].disabled = True, not self.user.is_staff


class AddPasskeyView(AddWebAuthnView):
    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not get_adapter().is_ajax(self.request):
            return super().render_to_response(context, **options)
        if self.request.method == "POST":
            raise ServiceError("passkey_refused")
        return JsonResponse(context["js_data"])

    def form_valid(self, form: PasskeyForm) -> HttpResponse:
        player: Any = self.request.user
        own = Authenticator.objects.filter(user=player)
        with write_transaction():
            lock_player(player.pk)  # so that none outlives a deletion
            if own.filter(type=Authenticator.Type.WEBAUTHN).count() >= MAX_PASSKEYS:
                raise ServiceError("too_many_passkeys", max=MAX_PASSKEYS)
            response: HttpResponse = super().form_valid(form)
            if player.is_staff:
                return response
            own.filter(type=Authenticator.Type.RECOVERY_CODES).delete()  # they stand in for a second factor only
        return redirect("mfa_list_webauthn")


class PasskeySignInView(LoginWebAuthnView):
    def form_invalid(self, form: forms.Form) -> HttpResponse:
        raise ServiceError("passkey_refused")
