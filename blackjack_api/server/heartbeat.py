"""Regularly records that this worker can take moves. It runs on the moves' pool, so it stalls whenever they do."""

import asyncio
import logging
import math
import time
from datetime import timedelta

from django.db import DatabaseError, InterfaceError
from django.utils import timezone

from blackjack_api.core import uptime
from blackjack_api.core.db import identity
from blackjack_api.core.db.connections import standby_missing, statement_timeout
from blackjack_api.core.db.sql import first_line
from blackjack_api.server.pools import WorkerPool
from blackjack_api.values.errors import ServiceError
from tables.play.store.states import due_tables

# A deadline is enforced only after two beats, so the beats come more often while a deadline is near.
NORMAL_SECONDS, QUICK_SECONDS = 0.33, 0.09
_NEAR = timedelta(seconds=2 * NORMAL_SECONDS)
_STATEMENT_SECONDS = 2  # shorter than a move's, so that a heartbeat is the first to notice a frozen database
_STALE_SECONDS = 1.5

logger = logging.getLogger(__name__)


def _beat() -> float:
    """Write one beat, and return the pause before the next."""
    if standby_missing.is_set():
        raise ServiceError("standby_missing")
    with statement_timeout(_STATEMENT_SECONDS):
        uptime.beat()
        identity.note_heartbeat()
        return QUICK_SECONDS if due_tables(timezone.now() + _NEAR, 1) else NORMAL_SECONDS


class Heartbeat:
    def __init__(self, moves: WorkerPool) -> None:
        self._moves = moves
        self._last = -math.inf
        self._is_failing = False

    @property
    def is_failing(self) -> bool:
        """Whether writes are known to fail. A beat that is only late, as under overload, does not count."""
        return self._is_failing or standby_missing.is_set()

    @property
    def is_steady(self) -> bool:
        return not self.is_failing and time.monotonic() - self._last < _STALE_SECONDS

    async def beat(self) -> float:
        try:
            pause = await self._moves.run(_beat)
        except Exception as error:
            if not isinstance(error, DatabaseError | InterfaceError | ServiceError):
                logger.exception("The heartbeat failed, and will be tried again")
            elif not self._is_failing:
                logger.warning("No moves can be taken: %s", first_line(error))
            self._is_failing = True
            return NORMAL_SECONDS
        self._last, self._is_failing = time.monotonic(), False
        return pause

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(await self.beat())
