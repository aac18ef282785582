"""Postgres connections that never wait for ever, and that are replaced after a failover.

A frozen server still acknowledges packets, so neither TCP nor its own time-outs end a wait for it. A watchdog does.
"""

import logging
import math
import os
import socket
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import psycopg
from django import db
from psycopg import errors
from psycopg.pq import TransactionStatus

STATEMENT_SECONDS = 4  # a little more than the wait for a lock
SLOW_STATEMENT_SECONDS = 15  # for reports and housekeeping
_WATCH_SECONDS = 0.2
_HAS_WRITTEN = "SELECT pg_current_xact_id_if_assigned() IS NOT NULL"

logger = logging.getLogger(__name__)
standby_missing = threading.Event()  # set by `standby.StandbyMonitor` while commits wait for a synchronous standby


class _Timeout(threading.local):
    seconds: float = math.inf  # commands and migrations take as long as they need


_timeout = _Timeout()


@contextmanager
def statement_timeout(seconds: float) -> Iterator[None]:
    """Limit this thread's wait for each statement. After that, the connection is cut and the statement fails."""
    before, _timeout.seconds = _timeout.seconds, seconds
    try:
        yield
    finally:
        _timeout.seconds = before


def _cut(connection: "psycopg.BaseConnection[Any]") -> None:
    """Shut down a connection's socket. Unlike closing it, this is safe from another thread.

    Its owner sees a hang-up. Nothing is cancelled on the server, so a commit that waits for a standby goes on waiting.
    """
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as sock:
        sock.shutdown(socket.SHUT_RDWR)


class _Watchdog:
    def __init__(self) -> None:
        self._connections: weakref.WeakSet[psycopg.BaseConnection[Any]] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self.suspect: tuple[str, str] | None = None  # the host and port that last failed to answer
        self.all_are_stale = False
        self.found_read_only = False

    def watch(self, connection: "psycopg.BaseConnection[Any]") -> None:
        with self._lock:
            self._connections.add(connection)
            if not (self._thread and self._thread.is_alive()):  # a forked worker has none of its parent's threads
                self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
                self._thread.start()

    def hang_up_on(self, backend_pids: set[int]) -> None:
        for each in self._open_connections():
            with suppress(psycopg.Error):  # it was closed meanwhile
                if each.info.backend_pid in backend_pids:
                    _cut(each)

    def _open_connections(self) -> "list[psycopg.BaseConnection[Any]]":
        with self._lock:
            return [each for each in self._connections if not each.closed]

    def _run(self) -> None:
        while True:
            time.sleep(_WATCH_SECONDS)
            try:
                with suppress(psycopg.Error):  # one was closed meanwhile
                    self._check()
            except Exception:
                logger.exception("The connection watchdog failed, and will try again")

    def _check(self) -> None:
        connections = self._open_connections()
        for each in connections:
            if getattr(each, "give_up_at", math.inf) < time.monotonic():
                if not standby_missing.is_set():  # with a missing standby, the server itself is fine and serves reads
                    self.suspect, self.all_are_stale = (each.info.host, str(each.info.port)), True
                _cut(each)
        if self.all_are_stale:  # cut idle connections now, or each would first fail a request
            self.all_are_stale = False
            for each in connections:
                if each.info.transaction_status == TransactionStatus.IDLE:
                    _cut(each)
            threading.Thread(target=drop_dead_connections, daemon=True).start()
        if self.found_read_only:
            # The others can still read, and cutting them would fail a read that is just starting.
            self.found_read_only = False
            db.connection.pool.drain()  # type: ignore[attr-defined]
            for each in connections:
                if isinstance(each, WatchedConnection):
                    each.is_retired = True
                else:  # it only listens for notifications, and reconnects by itself
                    _cut(each)


watchdog = _Watchdog()


def drop_dead_connections() -> None:
    """Replace the dead connections among the idle ones in the pool."""
    with statement_timeout(STATEMENT_SECONDS):
        db.connection.pool.check()  # type: ignore[attr-defined]


def with_suspect_last(parameters: dict[str, Any]) -> dict[str, Any]:
    """Move the host that last failed to the end. Otherwise every new connection would wait out its time-out."""
    hosts, ports = (str(parameters.get(name, "")).split(",") for name in ("host", "port"))
    if len(hosts) == 1:
        return parameters
    ordered = sorted(zip(hosts, ports, strict=True), key=lambda address: address == watchdog.suspect)
    return parameters | {"host": ",".join(host for host, _ in ordered), "port": ",".join(port for _, port in ordered)}


class WatchedConnection(psycopg.Connection[Any]):
    give_up_at = math.inf
    is_retired = False  # its owner should replace it before the next use

    @classmethod
    def connect(cls, conninfo: str = "", **parameters: Any) -> Self:
        connection = super().connect(conninfo, **with_suspect_last(parameters))
        watchdog.watch(connection)
        return connection

    def commit(self) -> None:
        """Commit, but roll back a write while the standby is missing: it would leave one more backend waiting."""
        is_open = self.info.transaction_status == TransactionStatus.INTRANS
        if standby_missing.is_set() and is_open and self.execute(_HAS_WRITTEN).fetchone() == (True,):
            self.rollback()
            raise psycopg.OperationalError("The synchronous standby is missing, so nothing was written.")
        super().commit()

    def wait(self, *arguments: Any, **options: Any) -> Any:
        """Wait for the server, with a deadline for the watchdog. Every exchange with the server passes through here."""
        self.give_up_at = time.monotonic() + _timeout.seconds
        try:
            return super().wait(*arguments, **options)
        except (errors.ReadOnlySqlTransaction, errors.IdleInTransactionSessionTimeout) as error:
            # A session may stay read-only for good, on a demoted primary say. Only a new one can find out.
            watchdog.found_read_only |= isinstance(error, errors.ReadOnlySqlTransaction)
            _cut(self)
            raise psycopg.OperationalError(str(error)) from error
        finally:
            self.give_up_at = math.inf
