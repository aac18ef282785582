"""The DRF throttle that counts each request against its caller's and its app's rate limits."""

from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from blackjack_api.core.rate_limits import client_address, spend, spend_for_app

RESUMED = "blackjack.resumed"  # in the WSGI environment: a long poll that is run again after its wait
CALLER = "blackjack.caller"  # in the WSGI environment: the player or app that is calling


class RequestsThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        """Count the request. Over a limit this raises, instead of returning False, so the error can name the limit."""
        credential: Any = request.auth
        player, app_id = request.user.pk, credential and credential.app_id
        request._request.META[CALLER] = player or (app_id and f"app {app_id}")
        if RESUMED not in request._request.META:
            if player or not app_id:  # first, so that one user cannot use up all that their app has
                spend("requests", player or client_address(request._request))
            if app_id:
                spend_for_app(app_id, credential.app_requests_per_minute)
        return True
