"""The base of every API endpoint. One `@operation` declares both how input is parsed and its OpenAPI entry."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from blackjack_api.core import idempotency
from blackjack_api.core.api import problems
from blackjack_api.core.api.fields import InputSerializer
from blackjack_api.core.api.parser import AnyBodyParser, read_form
from blackjack_api.core.api.routing import DEFAULT_SCHEDULING
from blackjack_api.core.api.schema import response_header
from blackjack_api.core.api.throttles import RequestsThrottle
from blackjack_api.core.idempotency import KeyedRequest, StoredResponse
from blackjack_api.values.ids import PLAYER_HEADER

JSON = "application/json"
Caller = Literal["player", "app"]  # "app" is an app's key with no player
_NEEDS_PLAYER = f"This is a player's route. Name the user in the header {PLAYER_HEADER}."
_NEEDS_KEY_ALONE = f"This takes an app's key, without {PLAYER_HEADER}."
_SECURITY: dict[Caller, list[Any]] = {
    "player": [{"token": []}, {"session": []}, {"token": [], "userOfApp": []}],
    "app": [{"token": []}],
}
_KEY_PARAMETER = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="Send the request again with the same key to get its first response, without a second effect.",
)
_RESPONSE_HEADERS = (
    response_header("X-Request-ID", "Names this request in the server's log."),
    response_header("Retry-After", "With 429 and 503: the seconds to wait before you try again.", ["4XX", "5XX"]),
    response_header("WWW-Authenticate", "With 401: `Bearer`.", ["4XX"]),
)


def replayed_header(status: int) -> OpenApiParameter:
    return response_header("Idempotent-Replayed", "`true` if an earlier request with this key did the work.", [status])


@dataclass(frozen=True, slots=True)
class RequestContext:
    """A request that has been authenticated and parsed."""

    request: HttpRequest
    user: Any  # a player; None for a visitor, and for an app's key alone
    credential: Any  # the request's `auth`
    data: dict[str, Any]  # the fields of the body and the query that were given
    keyed: KeyedRequest | None

    @property
    def viewer(self) -> int | None:
        return self.user.pk if self.user else None

    @property
    def tenant(self) -> int | None:
        """The caller's app. None for the public."""
        return self.credential.app_id if self.credential else None


class AlwaysJson(DefaultContentNegotiation):
    """Always responds with JSON. A 406 would help nobody, and `format` is one of our own query fields."""

    def select_renderer(self, request: Request, renderers: Iterable[Any], format_suffix: str | None = None) -> Any:
        return next(iter(renderers)), JSON

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0] if parsers and parsers[0].media_type == "*/*" else super().select_parser(request, parsers)


class SignedInUnlessPublic(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        handler = getattr(view, str(request.method).lower(), None)
        if getattr(handler, "is_public", True):  # DRF answers OPTIONS and 405
            return True
        caller = "player" if request.user.is_authenticated else "app" if request.auth else "visitor"
        self.message = _NEEDS_KEY_ALONE if caller == "player" else _NEEDS_PLAYER
        return caller in getattr(handler, "callers", ())


class Endpoint(APIView):
    scheduling = DEFAULT_SCHEDULING
    keyed: KeyedRequest | None = None  # set once the request has been parsed
    # Fields that say only when a request may run. A repeat under the same idempotency key may change them.
    preconditions: tuple[str, ...] = ()
    content_negotiation_class = AlwaysJson
    parser_classes: Sequence[Any] = (AnyBodyParser,)
    permission_classes: Sequence[Any] = (SignedInUnlessPublic,)
    throttle_classes: Sequence[Any] = (RequestsThrottle,)

    def permission_denied(self, request: Request, message: str | None = None, code: str | None = None) -> NoReturn:
        self.check_throttles(request)  # a refused request counts too
        super().permission_denied(request, message, code)

    def take_shared_parameters(self, path: dict[str, Any], query: dict[str, Any]) -> None:
        """Override this to take the parameters that a family of routes shares out of the path and the query."""


def respond(result: object, status: int = 200) -> HttpResponseBase:
    if isinstance(result, HttpResponseBase):
        return result
    if result is None:
        return HttpResponse(status=204)
    stored = result if isinstance(result, StoredResponse) else StoredResponse(status, msgspec.json.encode(result))
    response = HttpResponse(stored.body, JSON, stored.status, headers=problems.NO_STORE)
    if stored.replayed:
        response["Idempotent-Replayed"] = "true"
    return response


@functools.cache
def _shared(serializer_type: type[InputSerializer]) -> InputSerializer:
    return serializer_type()


def _validated(serializer_type: type[InputSerializer] | None, given: Any, view: Endpoint) -> dict[str, Any]:
    if not (serializer_type or given):
        return {}
    if serializer_type and serializer_type.is_shared:
        return dict(_shared(serializer_type).run_validation(given))
    serializer = (serializer_type or InputSerializer)(data=given, context={"request": view.request, "view": view})
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def operation(
    operation_id: str,
    summary: str,
    *,
    response: Any,
    status: int = 200,
    body: type[InputSerializer] | None = None,
    query: type[InputSerializer] | None = None,
    public: bool = False,
    callers: Sequence[Caller] = ("player",),
    repeatable: bool | None = None,
    other_responses: dict[Any, Any] | None = None,
    headers: Iterable[OpenApiParameter] = (),
) -> Callable[[Callable[..., object]], Callable[..., HttpResponseBase]]:
    """Turn `method(self, context, **path_parameters)` into a DRF handler. Its docstring is its description.

    A `repeatable` operation takes an idempotency key. POST does by default, but must not if its response is a secret,
    since responses are stored. Any other method must if repeating it could have a second effect.
    """

    def decorate(method: Callable[..., object]) -> Callable[..., HttpResponseBase]:
        takes_body = method.__name__ != "get"
        takes_key = (method.__name__ == "post" if repeatable is None else repeatable) and not public

        @functools.wraps(method)
        def handle(self: Endpoint, request: Request, **path: Any) -> HttpResponseBase:
            user, raw = request.user if request.user.is_authenticated else None, request._request
            given = read_form(raw.META.get("QUERY_STRING", ""))
            given.pop("_", None)  # the customary cache breaker
            self.take_shared_parameters(path, given)
            data = _validated(query, given, self)
            if takes_body:
                data |= _validated(body, request.data, self)
            keyed = None
            credential: Any = request.auth
            if takes_key and (key := raw.META.get("HTTP_IDEMPOTENCY_KEY")) is not None:
                asked = {name: value for name, value in data.items() if name not in self.preconditions}
                keyed = idempotency.keyed_request(credential.key_holder, key, [operation_id, path, asked])
                if len(asked) < len(data):
                    keyed = keyed._replace(former_fingerprint=idempotency.fingerprint_of([operation_id, path, data]))
                self.keyed = keyed
            return respond(method(self, RequestContext(raw, user, credential, data, keyed), **path), status)

        handle.is_public, handle.callers = public, callers  # type: ignore[attr-defined]
        errors = OpenApiResponse(problems.Problem, "Problem details. `code` says which.")
        key_headers = [_KEY_PARAMETER, replayed_header(status)] if takes_key else []
        describe = extend_schema(
            operation_id=operation_id,
            summary=summary,
            request={JSON: body} if body else None,
            parameters=[*([query] if query else []), *key_headers, *headers, *_RESPONSE_HEADERS],
            examples=[OpenApiExample("Usual", body.example, request_only=True)] if body else [],
            responses={
                **({status: OpenApiResponse(response, summary)} if response or status == 204 else {}),
                **(other_responses or {}),
                ("4XX", problems.CONTENT_TYPE): errors,
                ("5XX", problems.CONTENT_TYPE): errors,
            },
            auth=[*_SECURITY[callers[0]], *([{}] if public else [])],  # type: ignore[list-item]
        )
        return describe(handle)

    return decorate
