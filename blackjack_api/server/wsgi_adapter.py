"""Translates a request from ASGI for Django's WSGI handler.

Django's own ASGI handler starts a thread for every request and reads a body of any size.
"""

import asyncio
import io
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

from blackjack_api.core.api.middleware import ARRIVED, REJECTION
from blackjack_api.core.api.parser import DECLARED_TYPE, MAX_BODY_BYTES
from blackjack_api.server.proxies import apply_proxy_headers
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import ESCAPED_SLASH

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]

MAX_HEADER_BYTES = 64 * 1024  # of the URL and the headers together
BODY_SECONDS = 20  # for the whole body to arrive


async def read_request(scope: Scope, receive: Receive) -> dict[str, Any] | None:
    """Return the request as a WSGI environment, or None if the client went away.

    Reading stops once a body is known to be too large. Django then refuses it by its length.
    """
    environ, body, more = _build_environ(scope), b"", True
    apply_proxy_headers(environ)
    declared = int(environ.get("CONTENT_LENGTH", "0").lstrip("0")[:12] or 0)
    header_bytes = sum([len(name) + len(value) for name, value in scope["headers"]])
    if len(scope["path"]) + len(scope["query_string"]) + header_bytes > MAX_HEADER_BYTES:
        environ[REJECTION] = ServiceError("headers_too_large", max=MAX_HEADER_BYTES)
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and max(declared, len(body)) <= MAX_BODY_BYTES:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body, more = body + message.get("body", b""), message.get("more_body", False)
    except TimeoutError:
        environ[REJECTION] = ServiceError("request_timeout", seconds=BODY_SECONDS)
    if not more and len(body) < declared:
        environ[REJECTION] = ServiceError("body_incomplete", received=len(body), expected=declared)
    # A chunked body has no length of its own, and Django would read it as empty.
    length = str(max(declared, len(body)))
    return environ | {"CONTENT_LENGTH": length, "wsgi.input": io.BytesIO(body), ARRIVED: time.monotonic()}


def _request_path(scope: Scope) -> str:
    path: str = scope["path"]
    if path.startswith(("/api/v1/app/players/", "/api/v1/app/tables/")) and scope.get("raw_path"):
        return unquote(re.sub("%2[Ff]", ESCAPED_SLASH, scope["raw_path"].decode("latin-1")))
    return path


def _build_environ(scope: Scope) -> dict[str, Any]:
    """Build the WSGI environment of a request, without its body."""
    host, port = scope.get("server") or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": _request_path(scope).encode().decode("latin-1"),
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
        if b"_" in raw_name:  # in WSGI it would look like the same header with a hyphen, which a proxy may set
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1").strip()
        if name not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            name = f"HTTP_{name}"
        environ[name] = f"{environ[name]}{'; ' if name == 'HTTP_COOKIE' else ','}{value}" if name in environ else value
    # Django would also decode the query string with the body's charset, and crash on a charset such as base64.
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
    """Build the server's own error response, with the id, log line, metric and CORS headers of any other.

    It runs only the middleware that needs no database, so the event loop may call this.
    """
    return call_django(environ | {REJECTION: error})


async def start_reply(send: Send, status: int, headers: list[tuple[str, str]]) -> None:
    encoded = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    if status in (408, 413):  # the body is partly unread, so the connection ends, and a client must not reuse it
        encoded.append((b"connection", b"close"))
    await send({"type": "http.response.start", "status": status, "headers": encoded})
