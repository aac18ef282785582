"""Reading an ASGI request into the WSGI environment that Django takes."""

import io
import sys
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from blackjack_api.core.bodies import LARGEST_BODY

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]


async def read_request(scope: Scope, receive: Receive) -> dict[str, Any] | None:
    """The request as a WSGI environment; None if the client went away.

    Reading stops once a body is known to be too large. Django then refuses it by its length.
    """
    environ, body, more = _environ(scope), b"", True
    declared = int(environ.get("CONTENT_LENGTH", "0").lstrip("0")[:12] or 0)
    while more and max(declared, len(body)) <= LARGEST_BODY:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body, more = body + message.get("body", b""), message.get("more_body", False)
    # A chunked body has no length of its own, and Django would read it as empty.
    return environ | {"CONTENT_LENGTH": str(max(declared, len(body))), "wsgi.input": io.BytesIO(body)}


def _environ(scope: Scope) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # it would pass for its twin with a hyphen, which a proxy vouches for
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1").strip()
        if name not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            name = f"HTTP_{name}"
        environ[name] = f"{environ[name]}{'; ' if name == 'HTTP_COOKIE' else ','}{value}" if name in environ else value
    # Bodies are told by their content, and Django would decode the query with any codec that a charset names.
    environ["CONTENT_TYPE"] = _without_charset(environ.get("CONTENT_TYPE", ""))
    return environ


def _without_charset(content_type: str) -> str:
    kind, *parameters = content_type.split(";")
    return ";".join([kind, *(each for each in parameters if each.strip().lower().startswith("boundary="))])
