"""The frame of every API endpoint: one declaration gives the parsing of its input and its OpenAPI entry."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from blackjack_api.core import idempotency, problems, rate_limits
from blackjack_api.core.bodies import read_body, read_form
from blackjack_api.core.fields import Input
from blackjack_api.core.idempotency import Answer, Receipt
from blackjack_api.core.openapi import answer_header
from blackjack_api.core.refusal import Refusal

JSON = "application/json"
_RENDERER = JSONRenderer()  # for OPTIONS, which DRF answers
RESUMED = "blackjack.resumed"  # marks a long poll that is asked again because its wait is over
_KEY_PARAMETER = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Send the request again with the same key to get its first answer, without a second effect.",
)
_ANSWER_HEADERS = (
    answer_header("X-Request-ID", "Names this request in the server's log."),
    answer_header("Retry-After", "With 429 and 503: the seconds to wait before you try again.", ["4XX", "5XX"]),
    answer_header("WWW-Authenticate", "With 401: `Bearer`.", ["4XX"]),
)


def replayed_header(status: int) -> OpenApiParameter:
    return answer_header("Idempotent-Replayed", "`true` if an earlier request with this key did the work.", [status])


@dataclass(frozen=True, slots=True)
class Call:
    """A request that has been authenticated and parsed."""

    request: HttpRequest
    user: Any  # a player, or None for a visitor
    credential: Any
    data: dict[str, Any]  # the fields of the body and the query that were given
    receipt: Receipt | None

    @property
    def viewer(self) -> int | None:
        return self.user.pk if self.user else None

    def require_permission(self, permission: str, instead: str = "") -> None:
        if not (self.user.is_staff and self.user.has_perm(permission)):
            raise Refusal("forbidden", f"This is for staff with the permission {permission}. {instead}".strip())


class Endpoint(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Only authenticate. There are no versions or formats to negotiate, and `operation` does the other checks."""
        self.format_kwarg = None
        request.accepted_renderer, request.accepted_media_type = _RENDERER, JSON
        self.perform_authentication(request)


def respond(result: object, status: int = 200) -> HttpResponseBase:
    if isinstance(result, HttpResponseBase):
        return result
    if result is None:
        return HttpResponse(status=204)
    answer = result if isinstance(result, Answer) else Answer(status, msgspec.json.encode(result))
    response = HttpResponse(answer.body, JSON, answer.status, headers=problems.NO_STORE)
    if answer.replayed:
        response["Idempotent-Replayed"] = "true"
    return response


def operation(
    operation_id: str,
    summary: str,
    *,
    answer: Any,
    status: int = 200,
    body: type[Input] | None = None,
    query: type[Input] | None = None,
    public: bool = False,
    other_answers: dict[Any, Any] | None = None,
    headers: Iterable[OpenApiParameter] = (),
) -> Callable[[Callable[..., object]], Callable[..., HttpResponseBase]]:
    """Turn `method(self, call, **path_parameters)` into a DRF handler. Its docstring is its description."""

    def decorate(method: Callable[..., object]) -> Callable[..., HttpResponseBase]:
        takes_body = method.__name__ != "get"
        takes_key = method.__name__ == "post" and not public

        @functools.wraps(method)
        def handle(self: Endpoint, request: Request, **path: Any) -> HttpResponseBase:
            user, raw = request.user if request.user.is_authenticated else None, request._request
            if RESUMED not in raw.META:
                rate_limits.spend("requests", user.pk if user else rate_limits.client_address(raw))
            if user is None and not public:
                raise NotAuthenticated
            given = read_form(raw.META.get("QUERY_STRING", ""))
            given.pop("_", None)  # the customary cache breaker
            data = (query or Input).read(given)
            if takes_body:
                data |= (body or Input).read(read_body(raw))
            receipt = None
            if takes_key and user and (key := raw.META.get("HTTP_IDEMPOTENCY_KEY")) is not None:
                receipt = idempotency.make_receipt(user.pk, key, [operation_id, path, data])
            return respond(method(self, Call(raw, user, request.auth, data, receipt), **path), status)

        errors = OpenApiResponse(problems.Problem, "Problem details. `code` says which.")
        key_headers = [_KEY_PARAMETER, replayed_header(status)] if takes_key else []
        describe = extend_schema(
            operation_id=operation_id,
            summary=summary,
            request={JSON: body} if body else None,
            parameters=[*([query] if query else []), *key_headers, *headers, *_ANSWER_HEADERS],
            examples=[OpenApiExample("Usual", body.example, request_only=True)] if body else [],
            responses={
                **({status: OpenApiResponse(answer, summary)} if answer or status == 204 else {}),
                **(other_answers or {}),
                ("4XX", problems.CONTENT_TYPE): errors,
                ("5XX", problems.CONTENT_TYPE): errors,
            },
            auth=[{"token": []}, {"session": []}, *([{}] if public else [])],  # type: ignore[list-item]
        )
        return describe(handle)

    return decorate
