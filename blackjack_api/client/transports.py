"""All the I/O of a client, which is the only part that the blocking one and the async one do not share."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, closing

import httpx

from blackjack_api.client.addresses import BASE_PATH
from blackjack_api.client.network import socks_errors, transport_to

_TIMEOUT = httpx.Timeout(45, connect=5)  # longer than a long poll, and than the gap between a stream's comments
Opened = tuple[httpx.Response, AsyncIterator[bytes]]


class Transport(ABC):
    """A pool of connections to one server."""

    http: httpx.Client | httpx.AsyncClient

    @abstractmethod
    def __init__(self, url: str) -> None: ...

    @abstractmethod
    async def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response: ...

    @abstractmethod
    def stream(self, request: httpx.Request) -> AbstractAsyncContextManager[Opened]:
        """Open a response, with its body as it arrives. The body of an error has been read whole."""

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...


class BlockingTransport(Transport):
    """A transport whose coroutines block and never suspend."""

    http: httpx.Client

    def __init__(self, url: str) -> None:
        transport = transport_to(httpx.URL(url), httpx.HTTPTransport)
        self.http = httpx.Client(base_url=url + BASE_PATH, timeout=_TIMEOUT, transport=transport)

    async def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        with socks_errors():
            return self.http.send(request, stream=stream)

    @asynccontextmanager
    async def stream(self, request: httpx.Request) -> AsyncIterator[Opened]:
        async def chunks() -> AsyncIterator[bytes]:
            for chunk in response.iter_bytes():
                yield chunk

        with closing(await self.send(request, stream=True)) as response:
            if not response.is_success:
                response.read()
            yield response, chunks()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def close(self) -> None:
        self.http.close()


class AsyncTransport(Transport):
    http: httpx.AsyncClient

    def __init__(self, url: str) -> None:
        transport = transport_to(httpx.URL(url), httpx.AsyncHTTPTransport)
        self.http = httpx.AsyncClient(base_url=url + BASE_PATH, timeout=_TIMEOUT, transport=transport)

    async def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        with socks_errors():
            return await self.http.send(request, stream=stream)

    @asynccontextmanager
    async def stream(self, request: httpx.Request) -> AsyncIterator[Opened]:
        async with aclosing(await self.send(request, stream=True)) as response:
            if not response.is_success:
                await response.aread()
            yield response, response.aiter_bytes()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def close(self) -> None:
        await self.http.aclose()
