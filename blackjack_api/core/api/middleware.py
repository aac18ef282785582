"""The service's middleware: request logs and metrics, early rejections, compression, and a fast path for tokens."""

import logging
import re
import secrets
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.urls import resolve

from blackjack_api.core import logs, metrics
from blackjack_api.core.api import problems
from blackjack_api.core.api.parser import MAX_BODY_BYTES
from blackjack_api.core.api.routing import resolve_path
from blackjack_api.core.logged_paths import logged_path
from blackjack_api.values.errors import ServiceError

Handler = Callable[[HttpRequest], HttpResponseBase]

# What our server adds to the WSGI environment.
REJECTION = "blackjack.rejection"  # a ServiceError that the server has already decided to return
ARRIVED = "blackjack.arrived"  # when the whole request had arrived, on the monotonic clock
POOL = "blackjack.pool"  # the name of the worker pool that ran it

_PROBES = ("/readyz", "/metrics")  # probes call a node by its address, so they skip the host and HTTPS checks
_TABLE_ROUTES = "/api/v1/tables/"
_PLAIN_ID = re.compile(r"[-\w.]{1,64}", re.ASCII)
logger = logging.getLogger("blackjack.requests")


def observe(get_response: Handler) -> Handler:
    """Give the request an id, then log and measure it, from when it arrived."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started, given = time.monotonic(), request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = given if _PLAIN_ID.fullmatch(given) else secrets.token_hex(8)
        earlier = logs.request_id.set(request_id)
        response = get_response(request)
        arrived = request.META.get(ARRIVED, started)
        seconds, status, match = time.monotonic() - arrived, response.status_code, request.resolver_match
        response["X-Request-ID"] = request_id
        route = "other" if match is None else match.app_name or match.route
        metrics.REQUEST_SECONDS.labels(route, status).observe(seconds)
        if pool := request.META.get(POOL):
            metrics.WAIT_SECONDS.labels(pool).observe(started - arrived)
        fields = {"method": request.method, "path": logged_path(request, status), "status": status}
        times = {"ms": round(1000 * seconds, 1), "waited_ms": round(1000 * (started - arrived), 1)}
        logger.info("request", extra={"fields": fields | times})
        logs.request_id.reset(earlier)
        return response

    return middleware


class RequestGuard:
    """Rejects requests that no view should see, and turns errors outside the API into problem details too."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._admit(request)
        if isinstance(response, HttpResponse) and (problem := getattr(response, "problem", None)):
            problems.render_for_browser(request, response, problem)
        if response.status_code in (204, 304):  # a cache would take a 304's length for that of what it holds
            del response["Content-Length"], response["Content-Type"]
        elif isinstance(response, HttpResponse):
            response["Content-Length"] = response.get("Content-Length") or len(response.content)
        return response

    def _admit(self, request: HttpRequest) -> HttpResponseBase:
        if error := request.META.get(REJECTION):
            return problems.problem_response(error)
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES:
            return problems.problem_response(ServiceError("body_too_large", max=MAX_BODY_BYTES))
        if "\x00" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
            return problems.problem_response(ServiceError("null_in_url"))
        if "\\000" in request.META.get("HTTP_COOKIE", ""):  # an escaped U+0000, which Postgres cannot look up
            request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\x00" not in value}
        request.path_info = resolve_path(request.path_info)[0]
        if request.path_info in _PROBES:
            probe: Handler = resolve(request.path_info).func
            return probe(request)
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return problems.handle_api_error(error, {})


class CompressMoves(GZipMiddleware):
    """Compresses the view that answers a browser's bet or move, to a quarter of its size.

    The size of compressed text can betray a secret in it to someone who can have it sent again and again (BREACH).
    Nobody but the player can cause these responses, since they need the CSRF token, and Django pads each at random.
    Reads and streams, which others can cause, are never compressed.
    """

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_move = request.method == "POST" and request.path_info.startswith(_TABLE_ROUTES)
        if is_move and response.status_code == 200 and "HTTP_X_CSRFTOKEN" in request.META:
            return super().process_response(request, response)
        return response


def token_shortcut(get_response: Handler) -> Handler:
    """Take a caller with a token straight to a table's routes, past the middleware that only browsers need.

    This turns itself off if any other middleware is listed after it.
    """
    later = settings.MIDDLEWARE[settings.MIDDLEWARE.index(f"{__name__}.token_shortcut") + 1 :]
    if not set(later) <= set(settings.BROWSER_MIDDLEWARE):
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_token = request.META.get("HTTP_AUTHORIZATION", "").lower().startswith(("bearer ", "token "))
        match = resolve_path(request.path_info)[1]
        if not (has_token and match and request.path_info.startswith(_TABLE_ROUTES)):
            return get_response(request)
        request.get_host()  # refuses a host that is not allowed
        request.resolver_match = match
        response: HttpResponse = match.func(request, **match.kwargs)
        if hasattr(response, "render"):
            response.render()
        return response

    return middleware
