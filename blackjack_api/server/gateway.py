"""Serves HTTP requests over ASGI. Django answers each; streams and long polls then wait here, without a thread."""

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
        if scope["path"] in ("/healthz", "/healthz/"):  # answered here, so that it works when all threads are busy
            await start_reply(send, 200, [("Content-Type", "application/json")])
            await send({"type": "http.response.body", "body": b'{"status": "alive"}'})
        elif (environ := await read_request(scope, receive)) is not None:
            try:
                await self._serve(environ, receive, send)
            except ServiceError as error:
                await self._dispatcher.deliver(await self._dispatcher.refuse(environ, error), send)

    async def _serve(self, environ: dict[str, Any], receive: Receive, send: Send) -> None:
        dispatched = dict(environ)
        if environ["PATH_INFO"] in ("/readyz", "/readyz/"):
            reply = await self._dispatch_while_ready(dispatched)
        else:
            reply = await self._dispatcher.dispatch(dispatched, lambda: _until_disconnected(receive))
        waiting = getattr(reply.response, "waiting", None)
        if isinstance(waiting, Future):
            await asyncio.wait([asyncio.wrap_future(waiting)])
            await self._dispatch_again(environ, send)
        elif waiting and environ["REQUEST_METHOD"] == "GET":
            if self.hub.is_full:
                raise ServiceError("too_many_streams")
            with self._limits.hold("streams and long polls", dispatched):
                if isinstance(waiting, Watch):
                    await self._poll_topic(waiting, environ, receive, send)
                else:
                    await self._poll_or_stream_table(waiting, environ, reply, receive, send)
        elif reply.response.streaming and reply.response.get("Content-Type", "").startswith((CSV, ZIP)):
            with self._limits.hold("downloads", dispatched):
                await self._download(reply, receive, send)
        else:
            await self._dispatcher.deliver(reply, send)

    async def _dispatch_while_ready(self, environ: dict[str, Any]) -> Reply:
        """Dispatch `/readyz`, but give up once the heartbeat fails, since the view may be stuck on the database."""
        dispatching = asyncio.create_task(self._dispatcher.dispatch(environ))
        try:
            while not dispatching.done():
                if not self.heartbeat.is_steady:
                    raise ServiceError("worker_not_ready")
                if self.hub.is_full:
                    raise ServiceError("too_many_streams")
                await asyncio.wait([dispatching], timeout=0.1)
            return dispatching.result()
        finally:
            dispatching.cancel()

    async def _dispatch_again(self, environ: dict[str, Any], send: Send) -> None:
        environ["wsgi.input"].seek(0)  # the first run has read the body
        reply = await self._dispatcher.dispatch(environ | {RESUMED: True, ARRIVED: time.monotonic()})
        await self._dispatcher.deliver(reply, send)

    async def _download(self, reply: Reply, receive: Receive, send: Send) -> None:
        disconnected = asyncio.create_task(_until_disconnected(receive))
        try:
            await self._dispatcher.deliver(reply, send, "heavy", disconnected.done)
        finally:
            disconnected.cancel()

    async def _poll_topic(self, watch: Watch, environ: dict[str, Any], receive: Receive, send: Send) -> None:
        """Run the view again whenever its topic changes, until it has results or the time is up."""
        until, disconnected = time.monotonic() + watch.seconds, asyncio.create_task(_until_disconnected(receive))
        try:
            while True:
                with metrics.STREAMS.track_inprogress():
                    has_time_left = await self.hub.wait_for_change(watch, until, disconnected)
                if disconnected.done():
                    return None
                reply = await self._dispatcher.dispatch(environ | {RESUMED: True, ARRIVED: time.monotonic()})
                if not (has_time_left and isinstance(again := getattr(reply.response, "waiting", None), Watch)):
                    return await self._dispatcher.deliver(reply, send)
                watch = again
        finally:
            disconnected.cancel()

    async def _poll_or_stream_table(
        self, waiting: Hold | Subscription, environ: dict[str, Any], reply: Reply, receive: Receive, send: Send
    ) -> None:
        with self.hub.listen(waiting.watcher) as listener, metrics.STREAMS.track_inprogress():
            disconnected = asyncio.create_task(_until_disconnected(receive))
            disconnected.add_done_callback(lambda _: listener.close())
            try:
                if isinstance(waiting, Subscription):
                    await _stream(LongRequest(self.hub, listener), waiting, reply, send)
                else:
                    await LongRequest(self.hub, listener).hold(waiting)
                    if not disconnected.done():
                        await self._dispatch_again(environ, send)
            finally:
                disconnected.cancel()


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _stream(request: LongRequest, subscription: Subscription, reply: Reply, send: Send) -> None:
    async def write(text: bytes, more: bool = True) -> None:
        async with asyncio.timeout(SLOW_READER_SECONDS):
            await send({"type": "http.response.body", "body": text, "more_body": more})

    await start_reply(send, 200, [header for header in reply.headers if header[0] != "Content-Length"])
    try:
        await write(reply.response.content)  # type: ignore[attr-defined]
        await request.stream(subscription, write)
        await write(b"", more=False)
    except TimeoutError:
        return  # with the response unfinished, which makes the server close the connection
