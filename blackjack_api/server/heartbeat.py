"""Regularly checks that this worker can take moves. It runs on the moves' pool, so it stalls whenever they do.

A check is written to the database as a beat only while this worker is in use or a deadline approaches.
"""

import asyncio
import logging
import math
import time

from django.db import DatabaseError, InterfaceError

from blackjack_api.core import activity, uptime
from blackjack_api.core.db import identity
from blackjack_api.core.db.connections import standby_missing, statement_timeout
from blackjack_api.core.db.sql import ON_POSTGRES, first_line
from blackjack_api.server.pools import WorkerPool
from blackjack_api.values.errors import ServiceError
from tables.play.services.deadlines import NEXT_DEADLINE, note_delayed_moves
from tables.play.store.race_ends import NEXT_RACE_END

# A deadline is enforced only after two beats, so the beats come more often while a deadline is near. Even the idle
# pause must be well under `uptime.OUTAGE_MS`.
IDLE_SECONDS, NORMAL_SECONDS, QUICK_SECONDS = 0.6, 0.33, 0.09
_NEAR_MS = 2000 * NORMAL_SECONDS
_APPROACHING_MS = 15_000  # longer than a usual turn, so that during one every worker knows that the others are there
_STATEMENT_SECONDS = 2  # shorter than a move's, so that a heartbeat is the first to notice a frozen database
_STALE_SECONDS = 1.5
_NEXT_TO_ENFORCE = f"(SELECT min(at) FROM (SELECT {NEXT_DEADLINE} AS at UNION ALL SELECT {NEXT_RACE_END}) AS due)"

logger = logging.getLogger(__name__)


def _beat(watch: uptime.DatabaseWatch, worker: uptime.WorkerUptime, has_failed: bool) -> float:
    """Check once, and return the pause before the next check. After a failure, only a write shows that all is well."""
    if standby_missing.is_set():
        raise ServiceError("standby_missing")
    with statement_timeout(_STATEMENT_SECONDS):
        reading = watch.read()
        left = math.inf if reading.next_deadline is None else reading.next_deadline - reading.now
        if ON_POSTGRES:  # SQLite is served by one process
            note_delayed_moves(reading.now)
        if not worker.check(reading, must_beat=has_failed or activity.is_in_use() or left <= _APPROACHING_MS):
            return IDLE_SECONDS
        identity.note_heartbeat()
        return QUICK_SECONDS if left <= _NEAR_MS else NORMAL_SECONDS


class Heartbeat:
    def __init__(self, moves: WorkerPool) -> None:
        self._moves = moves
        self._watch, self._uptime = uptime.DatabaseWatch(_NEXT_TO_ENFORCE), uptime.WorkerUptime()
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
            pause = await self._moves.run(lambda: _beat(self._watch, self._uptime, self._is_failing))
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
            pause = await self.beat()
            await asyncio.sleep(min(pause, NORMAL_SECONDS))
            if pause > NORMAL_SECONDS and not activity.is_in_use():  # the first move cuts an idle pause short
                await asyncio.sleep(pause - NORMAL_SECONDS)
