"""Tracking outages, so that a player's clock runs only while the service can take their moves.

Every worker that serves moves checks the database a few times a second, and while the service is in use it writes each
check into one row as a beat. A worker that finds a gap, which neither its own checks nor anybody's beats fill, records
an outage of all tables. A move that the service had to turn away is an outage of its table. Instants are milliseconds
on the database's clock.
"""

import logging
import threading
import time
from contextlib import nullcontext
from typing import NamedTuple

from django.db import DatabaseError, InterfaceError, connection

from blackjack_api.core import activity
from blackjack_api.core.db import writes
from blackjack_api.core.db.connections import STATEMENT_SECONDS, statement_timeout
from blackjack_api.core.db.sql import (
    ON_POSTGRES,
    POSTGRES_CLOCK,
    drop_broken_connection,
    fetch_all,
    fetch_one,
    read_clock,
)
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Heartbeat, Outage

EVERY_TABLE = ""
OUTAGE_MS = 1000  # a longer gap between beats is an outage
_MIN_BEAT_GAP_MS = 80  # however many workers there are
_MAX_UNWRITTEN = 10_000
_WATCH_SECONDS = 0.5
_AWAKE_SECONDS = 1.5  # after a beat; longer than the time to the next look, so that no loop rests between beats

_READ_HEARTBEAT = "SELECT beat_at, counted_until FROM core_pulse"
# An instant counts once two beats have followed it. That is the grace for a move on its way, or in a brief stall.
_BEAT = "UPDATE core_pulse SET counted_until = beat_at, beat_at = %s WHERE beat_at <= %s"
# Workers that come back together note an outage once. But an earlier note may have been committed long after it was
# written, when a missing standby returned, and the outage then lasted longer than that note says.
_RECORD_OUTAGE = (
    "INSERT INTO core_outage (table_id, began, ended, noted_at) VALUES (%s, %s, %s, %s)"
    " ON CONFLICT (table_id, began) DO UPDATE SET ended = excluded.ended, noted_at = excluded.noted_at"
    f" WHERE excluded.ended > core_outage.ended + {OUTAGE_MS}"
)
_OUTAGES = "SELECT began, ended, noted_at FROM core_outage WHERE table_id IN (%s, %s) AND noted_at > %s"
_TABLES_WITH_OUTAGES = "SELECT table_id, noted_at FROM core_outage WHERE noted_at > %s ORDER BY noted_at"

logger = logging.getLogger(__name__)

# By table: when each move that this process has yet to answer arrived, oldest first, on the monotonic clock.
waiting_moves: dict[str, list[float]] = {}
_unwritten: dict[str, tuple[float, float]] = {}
_unwritten_lock = threading.Lock()


class OutagePeriod(NamedTuple):
    began: int
    ended: int
    noted_at: int


def start_heartbeat() -> None:
    """Create the heartbeat's row. No time counts until the first beat, so an early scheduler times nobody out."""
    Heartbeat.objects.get_or_create(pk=1)


class Reading(NamedTuple):
    now: int
    beat_at: int
    next_deadline: int | None
    wants_beat: bool  # whether the database's state calls for a real write


class DatabaseWatch:
    """Reads all that an idle process must know in one statement, and wakes the process's loops after any write."""

    def __init__(self, next_deadline_sql: str = "NULL") -> None:
        self._next_deadline_sql = next_deadline_sql
        self._beat_at, self._written = 0, 0

    def read(self) -> Reading:
        now, beat_at, next_deadline, is_in_doubt, rows_written = fetch_one(
            f"SELECT {POSTGRES_CLOCK if ON_POSTGRES else 'NULL'}, beat_at, {self._next_deadline_sql},"
            f" {writes.WRITES_IN_DOUBT}, {writes.rows_written_sql()} FROM core_pulse"
        )
        written = rows_written if ON_POSTGRES else writes.sqlite_written_at()
        has_beaten, has_written = beat_at != self._beat_at, written != self._written
        self._beat_at, self._written = beat_at, written
        if has_beaten or has_written:
            # SQLite's log changes a little before the commit shows, so one poll might come too early.
            activity.note_change(_AWAKE_SECONDS if has_beaten else 0 if ON_POSTGRES else _WATCH_SECONDS)
        # An older SQLite file is recognised by its last beat (see `db.identity`), so one must follow every write.
        is_unstamped = not ON_POSTGRES and has_written and not has_beaten
        return Reading(now or read_clock(), beat_at, next_deadline, bool(is_in_doubt) or is_unstamped)


def watch_database() -> None:
    """Watch for other processes' writes, for ever. A process without a heartbeat runs this on a thread."""
    watch = DatabaseWatch()
    while True:
        try:
            drop_broken_connection()
            with statement_timeout(STATEMENT_SECONDS):
                watch.read()
        except Exception as error:
            if not isinstance(error, DatabaseError | InterfaceError):  # the jobs report a database that is away
                logger.exception("The watch on the database failed, and will be tried again")
            activity.note_change()
        time.sleep(_WATCH_SECONDS)


class WorkerUptime:
    """One worker's knowledge of when moves could be taken.

    It cannot know of other workers' unwritten checks. So a worker that starts or stalls while the others are idle
    records an outage although there was none, which only gives players more time.
    """

    def __init__(self) -> None:
        self._checked_at = 0

    def check(self, reading: Reading, *, must_beat: bool) -> bool:
        """Note that this worker can take moves, or raise if it cannot. Return whether that took a beat."""
        now, last = reading.now, reading.beat_at
        was_out = now - max(last, self._checked_at) > OUTAGE_MS
        if beats := must_beat or was_out or reading.wants_beat or bool(_unwritten):
            activity.note_change(_AWAKE_SECONDS)  # first, so that the standby's monitor sees a commit that waits
            write_outages()
            # On Postgres each statement commits by itself, so a worker that goes silent here holds no lock.
            with nullcontext() if ON_POSTGRES else write_transaction(), connection.cursor() as cursor:
                if was_out:  # from the last beat if that was recent, so that all workers name the same outage
                    began = last if self._checked_at - last <= OUTAGE_MS else self._checked_at
                    cursor.execute(_RECORD_OUTAGE, [EVERY_TABLE, began, now, now])
                cursor.execute(_BEAT, [now, now - _MIN_BEAT_GAP_MS])
        elif not ON_POSTGRES:
            writes.require_sqlite_write_lock()
        self._checked_at = now
        return beats


def note_outage(table_id: str, since: float) -> None:
    """Remember that a table was unavailable from `since` (monotonic) until now. This needs no database."""
    with _unwritten_lock:
        if table_id in _unwritten or len(_unwritten) < _MAX_UNWRITTEN:
            _unwritten[table_id] = min(since, _unwritten.get(table_id, (since,))[0]), time.monotonic()


def write_outages() -> None:
    with _unwritten_lock:
        noted = dict(_unwritten)
    if not noted:
        return
    now, ticks = read_clock(), time.monotonic()

    def instant(moment: float) -> int:
        return now - round(1000 * (ticks - moment))

    outages = [
        Outage(table_id=table_id, began=instant(began), ended=instant(ended), noted_at=now)
        for table_id, (began, ended) in noted.items()
    ]
    with write_transaction():
        Outage.objects.bulk_create(outages, ignore_conflicts=True)
    with _unwritten_lock:
        for table_id, span in noted.items():
            if _unwritten.get(table_id) == span:
                del _unwritten[table_id]


def counted_until(now: int, table_id: str = EVERY_TABLE) -> int:
    """Return the latest deadline that may be enforced. Read it before the outages, which are written before it."""
    heartbeat, oldest = fetch_one(_READ_HEARTBEAT), waiting_moves.get(table_id, [])[:1]
    waited = round(1000 * (time.monotonic() - oldest[0])) if oldest else 0
    return min(now - waited, heartbeat[1] if heartbeat else now)


def outages_since(noted_at: int, table_id: str) -> list[OutagePeriod]:
    return [OutagePeriod(*row) for row in fetch_all(_OUTAGES, [EVERY_TABLE, table_id, noted_at])]


def tables_with_outages_since(noted_at: int) -> dict[str, int]:
    """Return the tables with outages recorded after `noted_at`, each with the time of its latest record."""
    return dict(fetch_all(_TABLES_WITH_OUTAGES, [noted_at]))
