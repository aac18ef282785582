"""HTTP requests over ASGI. Django answers every request; this layer limits bodies and does the waiting."""

import asyncio
import time
from concurrent.futures import Future
from typing import Any

from blackjack_api.core import metrics
from blackjack_api.core.api.exports import CSV, ZIP
from blackjack_api.core.api.middleware import ARRIVED
from blackjack_api.core.api.throttles import RESUMED
from blackjack_api.server.connection_limits import ConnectionLimits
from blackjack_api.server.dispatch import Dispatcher
from blackjack_api.server.wsgi_adapter import Receive, Reply, Scope, Send, read_request, start_reply
from blackjack_api.values.errors import ServiceError
from tables.live.services.hub import Hub
from tables.live.services.long_requests import LongRequest
from tables.live.services.waits import Hold, Subscription, Watch

SLOW_READER_SECONDS = 5


class Gateway:
    def __init__(self) -> None:
        self._dispatcher = Dispatcher()
        self.heartbeat = self._dispatcher.heartbeat
        self.hub = Hub()
        self._limits = ConnectionLimits()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in ("/healthz", "/healthz/"):  # answered here, so that it holds while every thread waits
            await start_reply(send, 200, [("Content-Type", "application/json")])
            await send({"type": "http.response.body", "body": b'{"status": "alive"}'})
        elif (environ := await read_request(scope, receive)) is not None:
            try:
                await self._serve(environ, receive, send)
            except ServiceError as error:
                await self._dispatcher.deliver(await self._dispatcher.refuse(environ, error), send)

    async def _serve(self, environ: dict[str, Any], receive: Receive, send: Send) -> None:
        ask = self._ask_while_ready if environ["PATH_INFO"] in ("/readyz", "/readyz/") else self._dispatcher.dispatch
        reply = await ask(asked := dict(environ))
        waiting = getattr(reply.response, "waiting", None)
        if isinstance(waiting, Future):
            await asyncio.wait([asyncio.wrap_future(waiting)])
            await self._ask_again(environ, send)
        elif waiting and environ["REQUEST_METHOD"] == "GET":
            if self.hub.is_full:
                raise ServiceError("too_many_streams")
            with self._limits.hold("streams and long polls", asked):
                if isinstance(waiting, Watch):
                    await self._watch(waiting, environ, receive, send)
                else:
                    await self._wait(waiting, environ, reply, receive, send)
        elif reply.response.streaming and reply.response.get("Content-Type", "").startswith((CSV, ZIP)):
            with self._limits.hold("downloads", asked):
                await self._download(reply, receive, send)
        else:
            await self._dispatcher.deliver(reply, send)

    async def _ask_while_ready(self, environ: dict[str, Any]) -> Reply:
        """The database may fail just as the question is put to it."""
        asking = asyncio.create_task(self._dispatcher.dispatch(environ))
        try:
            while not asking.done():
                self._require_ready()
                await asyncio.wait([asking], timeout=0.1)
            return asking.result()
        finally:
            asking.cancel()

    def _require_ready(self) -> None:
        """What is known without the database, which may be too stuck to say."""
        if not self.heartbeat.is_steady:
            raise ServiceError("worker_not_ready")
        if self.hub.is_full:
            raise ServiceError("too_many_streams")

    async def _ask_again(self, environ: dict[str, Any], send: Send) -> None:
        environ["wsgi.input"].seek(0)  # the first answer has read the body
        await self._dispatcher.deliver(
            await self._dispatcher.dispatch(environ | {RESUMED: True, ARRIVED: time.monotonic()}), send
        )

    async def _download(self, reply: Reply, receive: Receive, send: Send) -> None:
        hang_up = asyncio.create_task(_hang_up(receive))
        try:
            await self._dispatcher.deliver(reply, send, "heavy", hang_up.done)
        finally:
            hang_up.cancel()

    async def _watch(self, watch: Watch, environ: dict[str, Any], receive: Receive, send: Send) -> None:
        """Ask again at each sign of news, until the answer has some or the time is up."""
        until, hang_up = time.monotonic() + watch.seconds, asyncio.create_task(_hang_up(receive))
        try:
            while True:
                with metrics.STREAMS.track_inprogress():
                    goes_on = await self.hub.wait_for_change(watch, until, hang_up)
                if hang_up.done():
                    return None
                reply = await self._dispatcher.dispatch(environ | {RESUMED: True, ARRIVED: time.monotonic()})
                if not (goes_on and isinstance(again := getattr(reply.response, "waiting", None), Watch)):
                    return await self._dispatcher.deliver(reply, send)
                watch = again
        finally:
            hang_up.cancel()

    async def _wait(
        self, waiting: Hold | Subscription, environ: dict[str, Any], reply: Reply, receive: Receive, send: Send
    ) -> None:
        with self.hub.listen(waiting.watcher) as listener, metrics.STREAMS.track_inprogress():
            hang_up = asyncio.create_task(_hang_up(receive))
            hang_up.add_done_callback(lambda _: listener.close())
            try:
                if isinstance(waiting, Subscription):
                    await _stream(LongRequest(self.hub, listener), waiting, reply, send)
                else:
                    await LongRequest(self.hub, listener).hold(waiting)
                    if not hang_up.done():
                        await self._ask_again(environ, send)
            finally:
                hang_up.cancel()


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _stream(follower: LongRequest, subscription: Subscription, reply: Reply, send: Send) -> None:
    async def write(text: bytes, more: bool = True) -> None:
        async with asyncio.timeout(SLOW_READER_SECONDS):
            await send({"type": "http.response.body", "body": text, "more_body": more})

    await start_reply(send, 200, [header for header in reply.headers if header[0] != "Content-Length"])
    try:
        await write(reply.response.content)  # type: ignore[attr-defined]
        await follower.stream(subscription, write)
        await write(b"", more=False)
    except TimeoutError:
        return  # with the response unfinished, which makes the server close the connection
