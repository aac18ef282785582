"""The ASGI application. Django answers every request; this layer limits bodies and does the waiting."""

import asyncio
from typing import Any

from blackjack_api.api.throttles import RESUMED
from blackjack_api.core import telemetry
from blackjack_api.server.bridge import Bridge, Receive, Reply, Scope, Send, read_request, refusal_reply, start_reply
from blackjack_api.server.lifespan import run_lifespan
from blackjack_api.values.refusals import Refusal
from tables.live.following import Follower
from tables.live.hub import MOST_LISTENERS, Hub, Listener
from tables.live.waiting import Hold, Subscription

SLOW_READER_SECONDS = 5


class Gateway:
    def __init__(self) -> None:
        self._bridge = Bridge()
        self._hub = Hub()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await run_lifespan(self._hub, receive, send)
            return
        if scope["path"] in ("/healthz", "/healthz/"):  # answered here, so that it holds while every thread waits
            await start_reply(send, 200, [("Content-Type", "application/json")])
            await send({"type": "http.response.body", "body": b'{"status": "alive"}'})
            return
        if (environ := await read_request(scope, receive)) is None:
            return
        reply = await self._bridge.ask(dict(environ))
        if not (waiting := getattr(reply.response, "waiting", None)) or scope["method"] != "GET":
            await self._bridge.deliver(reply, send)
        elif self._hub.listeners >= MOST_LISTENERS:
            full = Refusal("busy", "This worker holds as many streams and long polls as it can. Try again.")
            await self._bridge.deliver(refusal_reply(environ, full), send)
        else:
            await self._wait(waiting, environ, reply, receive, send)

    async def _wait(
        self, waiting: Hold | Subscription, environ: dict[str, Any], reply: Reply, receive: Receive, send: Send
    ) -> None:
        with self._hub.listen(waiting.watcher) as listener, telemetry.STREAMS.track_inprogress():
            hang_up = asyncio.create_task(_close_on_hang_up(receive, listener))
            try:
                if isinstance(waiting, Subscription):
                    await _stream(Follower(self._hub, listener), waiting, reply, send)
                else:
                    await Follower(self._hub, listener).hold(waiting)
                    if not hang_up.done():
                        await self._bridge.deliver(await self._bridge.ask(environ | {RESUMED: True}), send)
            finally:
                hang_up.cancel()


async def _close_on_hang_up(receive: Receive, listener: Listener) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.close()


async def _stream(follower: Follower, subscription: Subscription, reply: Reply, send: Send) -> None:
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
