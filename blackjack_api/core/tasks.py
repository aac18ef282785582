"""Background tasks on the event loop. Nothing awaits them, so an exception would otherwise end one in silence."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


def keep_running(name: str, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
    """Run `work` until it returns or the task is cancelled. After an exception, log it and run `work` again."""

    async def run() -> None:
        while True:
            try:
                return await work()
            except Exception:
                logger.exception("The %s failed, and will be started again", name)
            await asyncio.sleep(RETRY_SECONDS)

    return asyncio.create_task(run(), name=name)
