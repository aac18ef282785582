"""Every error as RFC 9457 problem details, whether it comes from us, DRF, Django or the database."""

import logging
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from django.core import exceptions as django_errors
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions as drf_errors
from rest_framework.serializers import as_serializer_error

from blackjack_api.core.db.sql import first_line
from blackjack_api.values.errors import InvalidValue, ServiceError, combined, invalid_field
from blackjack_api.values.events import described_as
from blackjack_api.values.reasons import STATUS_BY_CODE
from blackjack_api.values.scalars import quote

CONTENT_TYPE = "application/problem+json"
# A browser reuses a cached response on Back and when it restores a tab, and a countdown would start from its old time.
NO_STORE = {"Cache-Control": "no-store"}
WHY_SIGNED_OUT = "blackjack.why_signed_out"  # a key in `request.META`: an error to send in place of any other 401
_BROWSER_MESSAGES = {"not_found": "There is no such page.", "busy": "The server is busy. Try again in a moment."}
logger = logging.getLogger(__name__)


class Problem(msgspec.Struct):
    """An error (RFC 9457). Act on `code` or the finer `reason`. Show `detail`, or word the `reason` with its `params`.

    `errors` has messages by field; `rules` nests by rule.
    """

    status: int
    title: str
    code: Annotated[str, msgspec.Meta(extra_json_schema={"enum": list(STATUS_BY_CODE)})]
    detail: str
    reason: Annotated[str, described_as("Reason")]
    params: Annotated[dict[str, Any], msgspec.Meta(description="The figures and names in `detail`; see `Reason`.")]
    errors: dict[str, list[str] | dict[str, list[str]]] | msgspec.UnsetType = msgspec.UNSET
    final: (
        Annotated[bool, msgspec.Meta(description="For a request with `pay`: it is never played, so give that back.")]
        | msgspec.UnsetType
    ) = msgspec.UNSET


def problem_for(error: ServiceError) -> Problem:
    title = HTTPStatus(error.status).phrase
    errors: Any = error.errors or msgspec.UNSET
    return Problem(error.status, title, error.code, error.detail, error.reason, error.params, errors)


def problem_response(error: ServiceError) -> HttpResponse:
    status, problem = error.status, problem_for(error)
    response = HttpResponse(msgspec.json.encode(problem, enc_hook=str), CONTENT_TYPE, status, headers=NO_STORE)
    response.problem = problem  # type: ignore[attr-defined]
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif status in (429, 503):
        response["Retry-After"] = str(error.retry_after)
    return response


def render_for_browser(request: HttpRequest, response: HttpResponse, problem: Problem) -> None:
    """Give a browser outside the API an HTML page instead. This needs no database, which may be what has failed."""
    in_admin = request.path_info.startswith("/admin/")
    is_browsing = "text/html" in request.META.get("HTTP_ACCEPT", "") and not request.path_info.startswith("/api/")
    if is_browsing or (in_admin and request.method == "GET" and problem.status in (403, 404)):
        detail = _BROWSER_MESSAGES.get(problem.code, problem.detail)
        response.content = render_to_string(
            "core/problem.html", {"title": problem.title, "detail": detail, "in_admin": in_admin}
        )
        response["Content-Type"] = "text/html; charset=utf-8"
        del response["Content-Length"]


def _field_errors(by_field: Mapping[str, Any], prefix: str = "") -> Iterator[ServiceError]:
    for name, details in by_field.items():
        if isinstance(details, Mapping):
            yield from _field_errors(details, f"{prefix}{name}.")
            continue
        for detail in details:
            code = getattr(detail, "code", None)
            error = InvalidValue("field_required") if code == "required" else getattr(code, "error", str(detail))
            yield invalid_field(f"{prefix}{name}", error)


def as_service_error(error: BaseException | None) -> ServiceError | None:
    match error:
        case ServiceError():
            return error
        case drf_errors.NotAuthenticated():
            return ServiceError("token_missing")
        case drf_errors.ValidationError():
            return combined(_field_errors(as_serializer_error(error)))
        case drf_errors.Throttled():
            return ServiceError("throttled", message=str(error.detail), retry_after=getattr(error, "wait", None) or 1)
        case drf_errors.AuthenticationFailed():
            return ServiceError("authentication_failed", message=str(error.detail))
        case drf_errors.PermissionDenied():
            return ServiceError("permission_denied", message=str(error.detail))
        case drf_errors.MethodNotAllowed():
            return ServiceError("wrong_method", message=str(error.detail))
        case drf_errors.NotFound() | Http404():
            return ServiceError("object_not_found")
        case django_errors.DisallowedHost():
            return ServiceError("host_not_allowed")
        case drf_errors.APIException() | MultiPartParserError():
            return ServiceError("unreadable_request", message=quote(str(error)))
        case IntegrityError() if "core_idempotencyrecord" in str(error):
            # Copies of a request share a lock, so only two different requests can race for one key.
            return ServiceError("key_reused")
        case OperationalError() | InterfaceError():
            logger.warning("The database is busy or away: %s", first_line(error))
            return ServiceError("database_busy")
    return None


def handle_api_error(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    service_error = as_service_error(error)
    if service_error and service_error.status == 401 and (request := context.get("request")):
        service_error = request.META.get(WHY_SIGNED_OUT) or service_error
    return problem_response(service_error) if service_error else None


def only_get(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Limit a view outside DRF to GET. It is exempt from CSRF, so that a POST gets 405 and not 403."""

    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponse:
        if request.method in ("GET", "HEAD"):
            return view(request, **path)
        response = HttpResponse() if request.method == "OPTIONS" else problem_response(ServiceError("read_only_page"))
        response["Allow"] = "GET, HEAD, OPTIONS"
        return response

    return csrf_exempt(guarded)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(as_service_error(exception) or ServiceError("malformed_request"))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(ServiceError("not_permitted"))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem_response(ServiceError("csrf_failed", message=reason))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(ServiceError("route_not_found", path=quote(request.path)))


def server_error(request: HttpRequest) -> HttpResponse:
    return problem_response(as_service_error(sys.exception()) or ServiceError("server_failed"))
