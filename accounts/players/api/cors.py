"""Lets the pages of apps call the API, beside those on the operator's BLACKJACK_CORS_ORIGINS."""

from typing import Any

from django.http import HttpRequest

from accounts.integrations.services.allowed_origins import allowed_origins
from blackjack_api.core.api.middleware import REJECTION


def is_from_an_apps_page(request: HttpRequest, **_: Any) -> bool:
    """Answer the signal `check_request_enabled` of django-cors-headers.

    A preflight has no credentials, so one app's origin is allowed for every caller. That gives it nothing, since
    cookies are never accepted from another origin.
    """
    origin = request.META.get("HTTP_ORIGIN")
    if not (origin and request.path_info.startswith("/api/")):
        return False
    if origin == f"{request.scheme}://{request.META.get('HTTP_HOST')}":  # one of our own pages
        return False
    # The server builds its own refusals on the event loop, which must not wait for the database.
    return origin in (allowed_origins.last_read if REJECTION in request.META else allowed_origins.current())
