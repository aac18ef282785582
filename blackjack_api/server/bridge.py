"""Runs a request through Django's WSGI handler, on a small fixed pool of threads.

Django's own ASGI handler starts a thread for every request and reads a body of any size.
"""

import io
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, MutableMapping
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import close_caches
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.http import HttpResponseBase

from blackjack_api.core.bodies import LARGEST_BODY
from blackjack_api.core.database import busy, drop_broken_connection
from blackjack_api.core.problems import problem_response
from blackjack_api.core.refusal import Refusal
from blackjack_api.server.threads import RequestThreads

PATIENCE_SECONDS = 10  # for a free thread; without a limit, a backlog would outlive its cause

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]


class Reply(NamedTuple):
    response: HttpResponseBase
    headers: list[tuple[str, str]]


def refusal_reply(refusal: Refusal) -> Reply:
    response = problem_response(refusal)
    return Reply(response, [*response.items(), ("Content-Length", str(len(response.content)))])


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


async def start_reply(send: Send, status: int, headers: list[tuple[str, str]]) -> None:
    encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


class Bridge:
    def __init__(self) -> None:
        # Each thread keeps the connection that it took from the pool, rather than take one for every request.
        request_started.disconnect(close_old_connections)
        request_finished.disconnect(close_old_connections)
        # There is no log of queries to clear and no cache to close.
        request_started.disconnect(reset_queries)
        request_finished.disconnect(close_caches)
        self._django = WSGIHandler()
        self._threads = RequestThreads(settings.REQUEST_THREADS, settings.SPARE_THREADS)

    async def ask(self, environ: dict[str, Any]) -> Reply:
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        return await self._threads.run(lambda: self._call_django(environ, give_up_at))

    def _call_django(self, environ: dict[str, Any], give_up_at: float) -> Reply:
        if time.monotonic() > give_up_at:
            return refusal_reply(busy())
        drop_broken_connection()
        headers: list[tuple[str, str]] = []
        response: Any = self._django(environ, lambda status, given, *_: headers.extend(given))  # type: ignore[arg-type]
        if not response.streaming:
            response.close()
        return Reply(response, headers)

    async def deliver(self, reply: Reply, send: Send) -> None:
        response: Any = reply.response
        await start_reply(send, response.status_code, reply.headers)
        if not response.streaming:
            await send({"type": "http.response.body", "body": response.content})
            return
        # A thread is borrowed for each piece, so a slow reader holds none.
        pieces = iter(response)
        try:
            while (piece := await self._threads.run(lambda: _next_piece(pieces))) is not None:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            await self._threads.run(response.close)


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    drop_broken_connection()
    return next(pieces, None)
