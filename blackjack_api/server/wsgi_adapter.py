"""Translates a request from ASGI for Django's WSGI handler.

Django's own ASGI handler starts a thread for every request and reads a body of any size.
"""

import io
import logging
import re
import sys
import time
from collections.abc import Awaitable, Callable, MutableMapping
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.http import HttpResponseBase

from blackjack_api.core.api.middleware import ARRIVED, REFUSAL
from blackjack_api.core.api.parser import DECLARED_TYPE, MAX_BODY_BYTES
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import ESCAPED_SLASH

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]

logger = logging.getLogger(__name__)
_untrusted_proxies: set[str] = set()


async def read_request(scope: Scope, receive: Receive) -> dict[str, Any] | None:
    """The request as a WSGI environment; None if the client went away.

    Reading stops once a body is known to be too large. Django then refuses it by its length.
    """
    environ, body, more = environ_of(scope), b"", True
    if environ["REMOTE_ADDR"] not in environ.get("HTTP_X_FORWARDED_FOR", environ["REMOTE_ADDR"]):
        _warn_of_untrusted_proxy(environ["REMOTE_ADDR"].removeprefix("::ffff:"))
    declared = int(environ.get("CONTENT_LENGTH", "0").lstrip("0")[:12] or 0)
    while more and max(declared, len(body)) <= MAX_BODY_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body, more = body + message.get("body", b""), message.get("more_body", False)
    if not more and len(body) < declared:
        environ[REFUSAL] = ServiceError("invalid", f"Only {len(body)} of the body's {declared} bytes arrived.")
    # A chunked body has no length of its own, and Django would read it as empty.
    length = str(max(declared, len(body)))
    return environ | {"CONTENT_LENGTH": length, "wsgi.input": io.BytesIO(body), ARRIVED: time.monotonic()}


def _warn_of_untrusted_proxy(address: str) -> None:
    """Inside a container, an operator can hardly guess which address the proxy seems to have."""
    if address not in _untrusted_proxies and len(_untrusted_proxies) < 10:  # anyone can send the header
        _untrusted_proxies.add(address)
        message = "X-Forwarded-For from %s is ignored. If that is your proxy, add it to BLACKJACK_TRUSTED_PROXIES."
        logger.warning(message, address)


def _path_of(scope: Scope) -> str:
    path: str = scope["path"]
    if path.startswith("/api/v1/app/players/") and scope.get("raw_path"):
        return unquote(re.sub("%2[Ff]", ESCAPED_SLASH, scope["raw_path"].decode("latin-1")))
    return path


def environ_of(scope: Scope) -> dict[str, Any]:
    """A request without its body."""
    host, port = scope.get("server") or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": _path_of(scope).encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope.get('http_version', '1.1')}",
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "wsgi.url_scheme": scope.get("scheme", "http"),
        "wsgi.errors": sys.stderr,
        "wsgi.input": io.BytesIO(),
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # it would pass for its twin with a hyphen, which a proxy vouches for
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1").strip()
        if name not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            name = f"HTTP_{name}"
        environ[name] = f"{environ[name]}{'; ' if name == 'HTTP_COOKIE' else ','}{value}" if name in environ else value
    # A charset is the body's, but Django would decode the query with it, and fail on one such as base64.
    environ[DECLARED_TYPE] = environ.get("CONTENT_TYPE", "")
    environ["CONTENT_TYPE"] = _without_charset(environ[DECLARED_TYPE])
    return environ


def _without_charset(content_type: str) -> str:
    kind, *parameters = content_type.split(";")
    return ";".join([kind, *(each for each in parameters if each.strip().lower().startswith("boundary="))])


class Reply(NamedTuple):
    response: HttpResponseBase
    headers: list[tuple[str, str]]


@cache
def django_handler() -> WSGIHandler:
    # Each thread keeps the connection that it took from the pool, rather than take one for every request.
    request_started.disconnect(close_old_connections)
    request_finished.disconnect(close_old_connections)
    return WSGIHandler()


def call_django(environ: dict[str, Any]) -> Reply:
    headers: list[tuple[str, str]] = []
    response: Any = django_handler()(environ, lambda status, given, *_: headers.extend(given))  # type: ignore[arg-type]
    if not response.streaming:
        response.close()
    return Reply(response, headers)


def error_reply(environ: dict[str, Any], error: ServiceError) -> Reply:
    """The server's own refusal, with the id, log line, count and CORS headers of any other answer.

    It passes only the middleware that needs no database, so the event loop may call this.
    """
    return call_django(environ | {REFUSAL: error})


async def start_reply(send: Send, status: int, headers: list[tuple[str, str]]) -> None:
    encoded = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
