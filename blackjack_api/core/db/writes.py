"""Finding out, without writing, whether anybody has written to the database and whether a write would work."""

import os

from django.db import connection

from blackjack_api.core.db.sql import ON_POSTGRES

_ROWS_WRITTEN = (
    "(SELECT tup_inserted + tup_updated + tup_deleted FROM pg_stat_database WHERE datname = current_database())"
)
_READ_ONLY_OR_WITHOUT_STANDBY = """(
    current_setting('transaction_read_only')::boolean
    OR current_setting('synchronous_standby_names') <> ''
    AND current_setting('synchronous_commit') NOT IN ('off', 'local') AND NOT EXISTS (SELECT FROM pg_stat_replication)
)"""
# An SQL expression, which is true if a write would probably fail or wait.
WRITES_IN_DOUBT = _READ_ONLY_OR_WITHOUT_STANDBY if ON_POSTGRES else "0"


def rows_written_sql() -> str:
    """Return an SQL expression that changes after a write to Postgres: mostly at once, but up to ten seconds late."""
    # Before Postgres 15, reading the statistics makes the server write them to a file.
    return _ROWS_WRITTEN if ON_POSTGRES and connection.pg_version >= 150_000 else "0"  # type: ignore[attr-defined]


def sqlite_written_at() -> int:
    """Return the time of the last write to SQLite's log, or 0 if there is none."""
    try:
        return os.stat(f"{os.path.realpath(connection.settings_dict['NAME'])}-wal").st_mtime_ns
    except OSError:
        return 0


def require_sqlite_write_lock() -> None:
    """Take and release the lock that a write needs, which fails as a write would. Nothing reaches the disk."""
    with connection.cursor() as cursor:
        cursor.execute("UPDATE core_pulse SET id = id WHERE 0")
