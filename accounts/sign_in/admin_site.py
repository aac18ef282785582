"""The admin site, with the second factor after its own sign-in form."""

from typing import Any

from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.players.services import second_factor
from blackjack_api.core.admin.site import Site
from blackjack_api.core.api.routing import scheduled


class PasswordForm(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        """Hand a correct password over to allauth if a second factor follows. Django would sign the user in."""
        values = super().clean()
        player, request = self.user_cache, self.request
        if player and request and second_factor.has_second_factor(player):
            afterwards = get_next_redirect_url(request) or reverse("admin:index")
            logout(request)  # allauth asks only those who are signed out
            raise ImmediateHttpResponse(perform_login(request, player, redirect_url=afterwards))
        return values


class GuardedSite(Site):
    login_form = PasswordForm
    login_template = "sign_in/admin_login.html"

    def has_permission(self, request: HttpRequest) -> bool:
        player: Any = request.user
        return super().has_permission(request) and not second_factor.session_falls_short(request.session, player)

    @scheduled(pool="passwords")
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        player: Any = request.user
        if request.method == "GET" and player.is_staff and not self.has_permission(request):
            if not second_factor.has_second_factor(player):
                messages.warning(request, "Staff need a second factor. Set one up, and then go on to the admin.")
                return redirect("mfa_index")
            logout(request)
        return super().login(request, extra_context)
