"""The ASGI application."""

import asyncio
import os
import signal

from blackjack_api import environment
from blackjack_api.core.problems import problem_response
from blackjack_api.core.refusal import Refusal
from blackjack_api.server.bridge import Bridge, Receive, Reply, Scope, Send, read_request
from tables.clock import Clock


class Gateway:
    def __init__(self) -> None:
        self._bridge = Bridge()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "http":
            await self._serve(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            environ = await read_request(scope, receive)
        except Refusal as refusal:
            response = problem_response(refusal)
            await self._bridge.deliver(Reply(response, list(response.items())), send)
            return
        if environ is not None:
            await self._bridge.deliver(await self._bridge.ask(environ), send)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        clock = Clock()
        if environment.flag("_BLACKJACK_CLOCK", default=True):
            clock.start()
        watch = asyncio.create_task(_end_with_supervisor())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        watch.cancel()
        await asyncio.to_thread(clock.stop)
        await send({"type": "lifespan.shutdown.complete"})


async def _end_with_supervisor() -> None:
    """A worker that outlived a killed supervisor would keep the port from the next start."""
    if supervisor := int(environment.text("_BLACKJACK_SUPERVISOR", "0")):
        while os.getppid() == supervisor:
            await asyncio.sleep(0.2)
        signal.raise_signal(signal.SIGTERM)
