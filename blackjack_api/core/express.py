"""A short way to the API for a caller with a token, who needs no session, CSRF check, messages or static files."""

from functools import lru_cache

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import ResolverMatch, resolve

from blackjack_api.core.middleware import Handler

PLAY = "/api/v1/tables/"

# Resolving tries one pattern after another, and players ask for the same few paths again and again.
_resolve = lru_cache(maxsize=4096)(resolve)


def express(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_token = request.META.get("HTTP_AUTHORIZATION", "").lower().startswith(("bearer ", "token "))
        if not (has_token and request.path_info.startswith(PLAY)):
            return get_response(request)
        request.get_host()  # refuses a host that is not allowed
        match: ResolverMatch = _resolve(request.path_info)
        request.resolver_match = match
        response: HttpResponse = match.func(request, **match.kwargs)
        if hasattr(response, "render"):
            response.render()
        return response

    return middleware
