"""HTTP on the wire: uvicorn's quick protocol, with limits on a request's size and time, and without upgrades.

It overrides methods that uvicorn does not document, which is why pyproject.toml allows only one minor version.
"""

import asyncio
import time
from http import HTTPStatus
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from blackjack_api import environment
from blackjack_api.server.wsgi_adapter import environ_of, error_reply
from blackjack_api.values.errors import ServiceError

MAX_HEADER_BYTES = 64 * 1024
ARRIVAL_SECONDS = 20  # from a request's first byte to its last
_LINGER_SECONDS = 2
# Workers share one port. Whichever woke first would take a whole pool of connections, and then all their requests.
_STAND_BACK_SECONDS = 0.0002
_HAS_FELLOW_WORKERS = bool(environment.supervisor())

_MALFORMED = "This is not valid HTTP/1.1. This port has no TLS, and a space or an accent in a URL must be escaped."


def _head_too_large() -> ServiceError:
    return ServiceError(
        "too_large", f"A request's URL and headers are at most {MAX_HEADER_BYTES} bytes together.", status=431
    )


class HttpProtocol(HttpToolsProtocol):
    _arriving = False
    _refused = False
    _unparsed = 0  # bytes since the parser last finished a head or a piece of a body; it may be holding them all
    _cutoff: asyncio.TimerHandle | None = None
    _begun: Any = None  # the scope of the request that is arriving

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_if_unused()
        if _HAS_FELLOW_WORKERS:
            time.sleep(_STAND_BACK_SECONDS)  # on the loop, since that is what keeps it from taking the next

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_cutoff()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        self._unset_keepalive_if_required()
        self._arriving = True
        self._unparsed += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError as error:
            ours = error.__context__  # raised in a callback
            self._refuse(ours if isinstance(ours, ServiceError) else ServiceError("invalid", _MALFORMED))
            return
        if self._unparsed > MAX_HEADER_BYTES:
            self._refuse(_head_too_large())
        elif self._arriving and self._cutoff is None:  # most requests arrive in one piece, and cost no timer
            self._cutoff = self.loop.call_later(ARRIVAL_SECONDS, self._give_up)

    def _parse(self, data: bytes) -> None:
        """Java and `curl --http2` offer to upgrade to HTTP/2, and the parser skips the body of any such request.

        RFC 9110 lets a server ignore the offer, so the request is parsed again without it.
        """
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as offer:
                start = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
                headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
                data = b"\r\n".join([start, *headers, b"", data[offer.args[0] :]])
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._arriving, self._begun = True, self.scope

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        if len(self.url) + sum([len(name) + len(value) + 4 for name, value in self.headers]) > MAX_HEADER_BYTES:
            raise _head_too_large()
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.headers = []  # trailers go here, so that they cannot pass for headers
        elif self.parser.get_method() == b"CONNECT":
            raise ServiceError("invalid", "This server is no proxy.")

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._arriving, self._begun, self._unparsed = False, None, 0
        self._cancel_cutoff()
        if self.cycle.response_complete:  # it was answered before it had arrived
            self._close_if_unused()
        super().on_message_complete()

    def _close_if_unused(self) -> None:
        self._unset_keepalive_if_required()
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def _cancel_cutoff(self) -> None:
        if self._cutoff:
            self._cutoff.cancel()
            self._cutoff = None

    def _give_up(self) -> None:
        self._cutoff = None
        if self._begun is None:  # only empty lines came
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()
            return
        detail = f"The request did not arrive whole within {ARRIVAL_SECONDS} seconds, and was not carried out."
        self._refuse(ServiceError("invalid", detail, status=408))

    def _refuse(self, error: ServiceError) -> None:
        """Answer the request that is arriving, and end the connection."""
        self._refused, cycle = True, self.cycle
        self._cancel_cutoff()
        is_its_own = cycle is not None and cycle.scope is self._begun
        if self.pipeline or (cycle and not is_its_own and not cycle.response_complete):
            self.transport.close()  # an answer would be taken for that of an earlier request
            return
        if not (is_its_own and cycle.response_started):
            self.transport.write(self._answer(error))
        if is_its_own:
            cycle.disconnected = True
            cycle.message_event.set()
        # Closing at once on a client that is still sending would reset the connection, and lose the answer.
        self.transport.write_eof()
        self._cutoff = self.loop.call_later(_LINGER_SECONDS, self.transport.close)

    def _answer(self, error: ServiceError) -> bytes:
        blank = {"method": "-", "path": "/", "query_string": b"", "scheme": "http", "headers": []}
        scope = blank | {"path": self.url.partition(b"?")[0].decode("latin-1")} | self._begun if self._begun else blank
        reply = error_reply(environ_of(scope), error)
        status = HTTPStatus(reply.response.status_code)
        lines = [
            f"HTTP/1.1 {status.value} {status.phrase}",
            *map(": ".join, reply.headers),
            "Connection: close",
            "",
            "",
        ]
        return "\r\n".join(lines).encode("latin-1") + b"".join(reply.response)
