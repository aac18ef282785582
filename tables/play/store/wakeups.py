"""Telling every process that a table changed. A wake-up may be lost: the hub also polls."""

import asyncio
import logging
import secrets
import threading
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import psycopg
from django.conf import settings

from blackjack_api.core import activity
from blackjack_api.core.db import connections
from blackjack_api.core.db.sql import ON_POSTGRES, first_line, own_connection_parameters

CHANNEL = "blackjack_tables"
_IDS_PER_NOTICE = 100  # a notice holds 8,000 bytes
_BATCH_SECONDS = 0.03  # NOTIFY takes a cluster-wide lock, so a busy process sends its changes in batches
_RETRY_SECONDS = 0.5
_THIS_PROCESS = secrets.token_hex(8)
_POOLED = (
    "DATABASE_URL leads through a connection pooler, so other processes' moves reach this one's streams up to a second"
    " late. Set BLACKJACK_DIRECT_DATABASE_URL to hear of them at once."
)

logger = logging.getLogger(__name__)
local_listeners: list[Callable[[str], None]] = []


class _Notifier:
    """Sends notices from a thread of its own, so that no request waits for one."""

    def __init__(self) -> None:
        self._changed: set[str] = set()
        self._condition = threading.Condition()
        self._thread: threading.Thread | None = None

    def add(self, topics: Iterable[str]) -> None:
        with self._condition:
            self._changed.update(topics)
            self._condition.notify()
            if not (self._thread and self._thread.is_alive()):  # after a fork, or an unexpected error
                self._thread = threading.Thread(target=self._run, name="notifier", daemon=True)
                self._thread.start()

    def _take(self) -> list[str]:
        with self._condition:
            self._condition.wait_for(lambda: self._changed)
            return [self._changed.pop() for _ in range(min(len(self._changed), _IDS_PER_NOTICE))]

    def _run(self) -> None:
        while True:
            try:
                with (
                    connections.statement_timeout(connections.STATEMENT_SECONDS),
                    connections.WatchedConnection.connect(**own_connection_parameters(), autocommit=True) as database,
                ):
                    while True:
                        notice = " ".join([_THIS_PROCESS, *self._take()])
                        database.execute("SELECT pg_notify(%s, %s)", [CHANNEL, notice])
                        time.sleep(_BATCH_SECONDS)
            except psycopg.Error:
                time.sleep(_RETRY_SECONDS)


_notifier = _Notifier()


def announce(*topics: str) -> None:
    """Wake whoever waits on these table ids or topics (see `topics`). Call it after the commit."""
    activity.note_use()
    for listener in local_listeners:
        for topic in topics:
            listener(topic)
    if ON_POSTGRES:
        _notifier.add(topics)


async def _is_pooled(database: psycopg.AsyncConnection[Any]) -> bool:
    """Detect a connection pooler by its made-up process id. A pooler would pass our notices to other clients."""
    cursor = await database.execute("SELECT pg_backend_pid()")
    return await cursor.fetchone() != (database.info.backend_pid,)


async def listen(on_change: Callable[[str], None], on_reconnect: Callable[[], Awaitable[None]]) -> None:
    """Pass on the changes that other processes make on Postgres, until cancelled."""
    parameters, was_lost = settings.DIRECT_DATABASE or own_connection_parameters(), False
    while True:
        try:
            ordered = connections.with_suspect_last(parameters)
            async with await psycopg.AsyncConnection.connect(**ordered, autocommit=True) as database:
                connections.watchdog.watch(database)  # drops it too if the server stops responding
                if not settings.DIRECT_DATABASE and await _is_pooled(database):
                    logger.warning(_POOLED)
                    return
                await database.execute(f"LISTEN {CHANNEL}")
                if was_lost:
                    was_lost = False
                    await on_reconnect()
                async for notice in database.notifies():
                    sender, _, table_ids = notice.payload.partition(" ")
                    for table_id in table_ids.split() if sender != _THIS_PROCESS else ():
                        on_change(table_id)
        except psycopg.Error as error:
            if not was_lost:
                logger.warning("Not hearing of other processes' changes: %s", first_line(error))
            was_lost = True
            await asyncio.sleep(_RETRY_SECONDS)
