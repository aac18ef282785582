"""HTTP with retries: a request takes effect once, and a stream resumes where it broke off."""

import json
import re
import time
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from typing import Any, ClassVar, NamedTuple, cast

import httpx

from blackjack_api.client.addresses import server_url
from blackjack_api.client.errors import RETRY_STATUSES, ApiError, Unreachable
from blackjack_api.client.network import permanent_failure
from blackjack_api.client.results import plain_text
from blackjack_api.client.sync_adapter import call, result_of, series
from blackjack_api.client.transports import Transport

KEY_HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255


class Frame(NamedTuple):
    """One Server-Sent Event. The data of a `snapshot` is the view."""

    name: str
    id: int
    data: dict[str, Any]


class Connection:
    _transport_type: ClassVar[type[Transport]]

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        patience: float = 60,
        headers: Mapping[str, str] | None = None,
        _shared: Transport | None = None,
    ) -> None:
        """Keep the settings. A call is retried for `patience` seconds, and `headers` go with every request."""
        if KEY_HEADER in httpx.Headers(headers):
            raise ValueError(f"An {KEY_HEADER} is for one change, not for a whole client. Give it to the call as key=.")
        self.url = server_url(url)
        self.token = token
        self.patience = patience
        self._own_headers = dict(headers or {})
        self._transport = _shared or self._transport_type(self.url)
        self._owns_transport = _shared is None

    async def _close(self) -> None:
        if self._owns_transport:
            await self._transport.close()

    close = call(_close)

    def _require_own_server(self, server: str) -> None:
        """Refuse a link to another server, which must not get this client's token."""
        if server != self.url:
            raise ValueError(f"That link is for {server}, and this client is for {self.url}.")

    def _build(
        self, method: str, path: str, query: Mapping[str, Any], headers: Mapping[str, str], content: str | None = None
    ) -> httpx.Request:
        merged = httpx.Headers(self._own_headers)
        merged.update({"Authorization": f"Bearer {self.token}", **headers} if self.token else headers)
        return self._transport.http.build_request(
            method, path, content=content, params=_without_none(query), headers=merged
        )

    async def _pause(self, since: float, failure: httpx.Response | httpx.TransportError, patience: float) -> None:
        """Wait before the next try, longer as the failure lasts, or raise if `patience` would run out."""
        if isinstance(failure, httpx.TransportError) and (cause := permanent_failure(failure)):
            raise Unreachable(f"Cannot reach {self.url}. {cause}")
        lasted = time.monotonic() - since
        asked = failure.headers.get("Retry-After", "") if isinstance(failure, httpx.Response) else ""
        pause = float(asked) if asked.isdecimal() else min(0.1 + lasted / 2, 2)
        if lasted + pause > patience:
            if isinstance(failure, httpx.Response):
                raise ApiError(failure)
            raise Unreachable(f"No answer from {self.url}: {failure}")
        await self._transport.sleep(pause)

    async def _send(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None,
        query: Mapping[str, Any],
        *,
        key: str | None = None,
        patience: float | None = None,
    ) -> httpx.Response:
        headers = {KEY_HEADER: checked_key(key)} if method != "GET" else {}
        fields = _without_none(body or {})
        content = json.dumps(fields, default=plain_text) if fields else None
        request = self._build(method, path, query, headers, content)
        failing_since = None
        while True:
            failure: httpx.Response | httpx.TransportError
            try:
                failure = response = await self._transport.send(request)
            except httpx.TransportError as error:
                failure = error
            else:
                is_from_api = any(kind in response.headers.get("Content-Type", "") for kind in ("json", "zip"))
                if response.status_code == 204 or (response.is_success and is_from_api):
                    return response
                if response.status_code not in RETRY_STATUSES:
                    raise ApiError(response)
            failing_since = failing_since or time.monotonic()
            await self._pause(failing_since, failure, self.patience if patience is None else patience)

    @call
    async def request(
        self, method: str, path: str, body: Mapping[str, Any] | None = None, *, key: str | None = None, **query: Any
    ) -> Any:
        """Send a request until it is answered, always with the same idempotency `key`. Fields of None are left out."""
        response = await self._send(method, path, body, query, key=key)
        return None if response.status_code == 204 else response.json()

    async def _request(self, *arguments: Any, key: str | None = None, **query: Any) -> Any:
        """Await `request` in either client. It is looked up by name, so that a subclass can override it."""
        return await result_of(cast(Any, self).request(*arguments, **_without_none({"key": key}), **query))

    async def _pages(self, path: str, **query: Any) -> AsyncGenerator[dict[str, Any], None]:
        """Yield every item of a paginated list."""
        while True:
            page = await self._request("GET", path, **query)
            for item in page["results"]:
                yield item
            if not page["next"]:
                return
            # Only the cursor is taken, so that the token goes to no other host.
            query["cursor"] = httpx.URL(page["next"]).params["cursor"]

    pages = series(_pages)

    async def _frames(self, path: str, after: int | None = None, **query: Any) -> AsyncGenerator[Frame, None]:
        """Yield a stream's frames for ever. It reconnects and resumes whenever the stream breaks."""
        failing_since = None
        while True:
            request = self._build("GET", path, query, {} if after is None else {"Last-Event-ID": str(after)})
            failure: httpx.Response | httpx.TransportError = httpx.ReadError("the stream ended")
            try:
                async with self._transport.stream(request) as (response, chunks):
                    if response.is_success:
                        failing_since = None
                        async for frame in _parse(chunks):
                            after = frame.id
                            yield frame
                    elif response.status_code in RETRY_STATUSES:
                        failure = response
                    else:
                        raise ApiError(response)
            except httpx.TransportError as error:
                failure = error
            failing_since = failing_since or time.monotonic()
            await self._pause(failing_since, failure, self.patience)

    frames = series(_frames)


def checked_key(key: str | None) -> str:
    """Return an idempotency key as the server will read it, or a random one for None."""
    if key is None:
        return str(uuid.uuid4())
    if not isinstance(key, str) or not re.fullmatch(f"[ -~]{{1,{MAX_KEY_LENGTH}}}", key.strip()):
        raise ValueError(f"An idempotency key is a string of 1 to {MAX_KEY_LENGTH} printable ASCII characters.")
    return key.strip()


def _without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


async def _parse(chunks: AsyncIterator[bytes]) -> AsyncIterator[Frame]:
    """Yield whole frames only. One that a broken connection cut short is sent again."""
    rest = b""
    async for chunk in chunks:
        *frames, rest = (rest + chunk).split(b"\n\n")
        for frame in frames:
            fields = dict(line.partition(": ")[::2] for line in frame.decode().split("\n"))
            if "data" in fields:
                yield Frame(fields["event"], int(fields["id"]), json.loads(fields["data"]))
