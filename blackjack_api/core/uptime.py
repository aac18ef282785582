"""Tracking outages, so that a player's clock runs only while the service can take their moves.

Every worker that serves moves writes a beat into one row. A gap between beats is an outage of all tables, and a move
that the service had to turn away is an outage of its table. Instants are milliseconds on the database's clock.
"""

import threading
import time
from contextlib import nullcontext
from typing import NamedTuple

from django.db import connection

from blackjack_api.core.db.sql import ON_POSTGRES, fetch_all, fetch_one, read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Heartbeat, Outage

EVERY_TABLE = ""
OUTAGE_MS = 1000  # a longer gap between beats is an outage
_MIN_BEAT_GAP_MS = 80  # however many workers there are
_MAX_UNWRITTEN = 10_000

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


def beat() -> None:
    now, (last, _) = read_clock(), fetch_one(_READ_HEARTBEAT)
    write_outages()
    # On Postgres each statement commits by itself, so a worker that goes silent here holds no lock.
    with nullcontext() if ON_POSTGRES else write_transaction(), connection.cursor() as cursor:
        if now - last > OUTAGE_MS:
            cursor.execute(_RECORD_OUTAGE, [EVERY_TABLE, last, now, now])
        cursor.execute(_BEAT, [now, now - _MIN_BEAT_GAP_MS])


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
