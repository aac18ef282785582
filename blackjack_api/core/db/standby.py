"""Notices when Postgres holds commits back because its synchronous standby is missing.

Such a commit keeps its backend until the standby returns, even after its client has hung up. It must not be cancelled,
since Postgres would then show a change that no standby has. So the only way to limit the backends is to stop writing.
"""

import logging
import math
import threading
import time

import psycopg

from blackjack_api.core import activity
from blackjack_api.core.db import connections
from blackjack_api.core.db.connections import WatchedConnection, standby_missing, watchdog
from blackjack_api.core.db.sql import ON_POSTGRES, own_connection_parameters

POLL_SECONDS, QUIET_SECONDS = 0.5, 5
MISSING_SECONDS = 1  # a commit that waits so long shows that the standby is missing
HANG_UP_SECONDS = 2  # its request then gets `busy`, so that its thread can serve reads again

_WAITING_COMMITS = (
    "SELECT pid, backend_xid::text FROM pg_stat_activity"
    " WHERE wait_event = 'SyncRep' AND datname = current_database() AND usename = session_user"
)

logger = logging.getLogger(__name__)


class StandbyMonitor:
    """Keeps `standby_missing` up to date in this process. It sees the waiting commits of all nodes."""

    def __init__(self) -> None:
        self._first_seen: dict[tuple[int, str], float] = {}  # by backend and transaction

    def start(self) -> None:
        if ON_POSTGRES:
            threading.Thread(target=self._run, name="standby", daemon=True).start()

    def _run(self) -> None:
        while True:
            try:
                # Outside the pool, whose connections may all be waiting.
                with (
                    connections.statement_timeout(connections.STATEMENT_SECONDS),
                    WatchedConnection.connect(**own_connection_parameters(), autocommit=True) as database,
                ):
                    polled_at = -math.inf
                    while not database.is_retired:
                        if self._first_seen or activity.should_poll(polled_at, QUIET_SECONDS):
                            polled_at = time.monotonic()
                            self._update(database.execute(_WAITING_COMMITS, prepare=False).fetchall())
                        time.sleep(POLL_SECONDS)
            except Exception as error:
                if not isinstance(error, psycopg.OperationalError):  # others report a database that is away
                    logger.exception("The check for a missing standby failed, and will be tried again")
                standby_missing.clear()
                time.sleep(POLL_SECONDS)

    def _update(self, commits: list[tuple[int, str]]) -> None:
        now = time.monotonic()
        self._first_seen = {commit: self._first_seen.get(commit, now) for commit in commits}
        waited = {pid: now - since for (pid, _), since in self._first_seen.items()}
        is_missing = max(waited.values(), default=0) >= MISSING_SECONDS
        if is_missing and not standby_missing.is_set():
            standby_missing.set()
            logger.error("Commits wait for a synchronous standby. Writes are refused until it is back.")
        elif standby_missing.is_set() and not is_missing:
            standby_missing.clear()
            logger.warning("No commit waits for a synchronous standby any more.")
        watchdog.hang_up_on({pid for pid, seconds in waited.items() if seconds >= HANG_UP_SECONDS})
