"""Decorators for allauth's views, which know nothing of apps' players, of tokens, or of who is staff."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.base.constants import AuthProcess
from allauth.utils import get_request_param
from django.contrib.auth import logout
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from requests import RequestException

from accounts.players.services import second_factor
from accounts.players.services.credentials import session_credential
from accounts.players.services.revocation import TOKEN_ID
from blackjack_api.core.api.routing import scheduled
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values.errors import ServiceError

View = Callable[..., HttpResponseBase]

# No `form-action`: a browser would also apply it to the redirect to a provider.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self';"
    " base-uri 'none'; frame-ancestors 'none'"
)
logger = logging.getLogger(__name__)


def _is_void(request: HttpRequest, player: Any) -> bool:
    """Return whether a session's token is gone, or it never passed the second factor that it could replace here."""
    if not session_credential(player, request.session.get(TOKEN_ID)):
        return True
    return not second_factor.has_passed(request.session, player) and second_factor.has_second_factor(player)


def page(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponseBase:
        if request.user.is_authenticated and _is_void(request, request.user):
            logout(request)
        response = view(request, **path)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        add_never_cache_headers(response)
        return response

    return guarded


def own_account_page(view: View) -> View:
    """For a page that adds or removes a way in."""

    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect("account_login")
        if request.user.app_id:
            raise ServiceError("app_signs_in")
        return view(request, **path)

    return page(guarded)


def staff_page(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponseBase:
        return view(request, **path) if request.user.is_staff else redirect("mfa_list_webauthn")

    return own_account_page(guarded)


def provider_page(view: View) -> View:
    """For a view that calls a provider, which may be slow or away."""

    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponseBase:
        spend("requests to providers", client_address(request))
        is_connecting = get_request_param(request, "process") == AuthProcess.CONNECT
        try:
            return (own_account_page(reauthentication_required(view)) if is_connecting else view)(request, **path)
        except SocialApp.DoesNotExist:
            raise Http404 from None
        except (RequestException, KeyError) as error:  # a KeyError, if its configuration lacks an endpoint
            logger.warning("A sign-in provider is away or set up wrongly: %s", type(error).__name__)
            return render(request, "socialaccount/authentication_error.html", status=502)

    return scheduled(pool="providers")(page(guarded))
