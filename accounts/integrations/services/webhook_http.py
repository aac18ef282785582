"""The HTTP side of webhooks: one signed request, as the Standard Webhooks specification says, and its outcome."""

import asyncio
import base64
import hmac
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import msgspec
from django.utils.http import parse_http_date_safe

RESPONSE_SECONDS = 15
MAX_RETRY_AFTER = 24 * 3600  # seconds; a receiver's mistake must not stop its webhooks for good
_MAX_RESPONSE_BYTES = 65_536


class Outcome(NamedTuple):
    failure: str = ""  # empty if the webhook was delivered
    detail: str = ""  # an exception's text, which may quote the address and so is not for the log
    status: int | None = None
    retry_after: float = 0  # seconds


def signed_headers(secrets: Sequence[str], webhook_id: str, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    keys = [base64.b64decode(secret.removeprefix("whsec_")) for secret in secrets]
    digests = [hmac.digest(key, f"{webhook_id}.{now}.".encode() + body, "sha256") for key in keys]
    signatures = " ".join(f"v1,{base64.b64encode(digest).decode()}" for digest in digests)
    return {"webhook-id": webhook_id, "webhook-timestamp": now, "webhook-signature": signatures}


def parse_retry_after(value: str) -> float:
    """Return the seconds to wait. The header holds seconds or an HTTP date, and anything else counts as 0."""
    seconds = float(value) if value.isdecimal() else (parse_http_date_safe(value) or 0) - time.time()
    return min(max(seconds, 0), MAX_RETRY_AFTER)


class _EventLoop(asyncio.SelectorEventLoop):
    """Looks each host up on a thread of its own, once for all the requests that are waiting for it.

    asyncio's own lookups share a few threads, which the requests to one slow name would fill.
    """

    def __init__(self) -> None:
        super().__init__()
        self._lookups: dict[object, asyncio.Future[Any]] = {}

    async def getaddrinfo(self, host: Any, port: Any, **options: int) -> Any:
        key = (host, port, *options.items())
        if key not in self._lookups:
            thread = ThreadPoolExecutor(1, "webhook-dns")
            self._lookups[key] = self.run_in_executor(thread, partial(socket.getaddrinfo, host, port, **options))
            self._lookups[key].add_done_callback(partial(self._forget, key))
            thread.shutdown(wait=False)
        return await asyncio.shield(self._lookups[key])  # one request's timeout must not cancel it for the others

    def _forget(self, key: object, lookup: asyncio.Future[Any]) -> None:
        del self._lookups[key]
        lookup.exception()  # otherwise asyncio would log a failure that came after every request had timed out


class WebhookClient:
    """Posts webhooks from its own event loop, so that a receiver which hangs ties up only a socket."""

    def __init__(self) -> None:
        import httpx  # most services have no webhook, and need not load it

        self._client = httpx.AsyncClient(
            headers={"Content-Type": "application/json", "User-Agent": "blackjack-api"},
            verify=ssl.create_default_context(),
            trust_env=False,
            timeout=None,
            limits=httpx.Limits(),
        )
        self._loop = _EventLoop()
        threading.Thread(target=self._loop.run_forever, name="webhooks", daemon=True).start()

    def post(self, url: str, secrets: Sequence[str], webhook_id: str, event: dict[str, Any]) -> Future[Outcome]:
        body = msgspec.json.encode(event)
        request = self._post(url, body, signed_headers(secrets, webhook_id, body))
        return asyncio.run_coroutine_threadsafe(request, self._loop)

    async def _post(self, url: str, body: bytes, headers: dict[str, str]) -> Outcome:
        try:
            request = self._client.stream("POST", url, content=body, headers=headers)
            async with asyncio.timeout(RESPONSE_SECONDS), request as response:
                async for _ in response.aiter_raw():  # read, so that the connection can be used again
                    if response.num_bytes_downloaded > _MAX_RESPONSE_BYTES:
                        break
        except TimeoutError:
            return Outcome(f"No answer within {RESPONSE_SECONDS} seconds.")
        except Exception as error:  # whatever the address or the receiver does, it is only a failed delivery
            return Outcome(type(error).__name__, detail=f": {error}")
        finally:
            self._client.cookies.clear()  # otherwise one app's receiver could set them for another's
        if response.is_success:
            return Outcome()
        retry_after = parse_retry_after(response.headers.get("Retry-After", ""))
        return Outcome(f"The answer was {response.status_code}.", status=response.status_code, retry_after=retry_after)
