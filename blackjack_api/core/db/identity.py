"""Detecting that the database has been replaced by a copy, a restore or a promoted standby.

Play may have gone on in the old database, which then published seeds that are still secret here. So each change
starts a new *seed epoch*. A table stores the epoch of its seeds, and every statement that reads a table also reads the
current one. A table that is behind replaces its seeds before it does anything else. No start has to visit every table,
and running nodes notice a failover with their first statement on the new server.
"""

import os
from contextlib import suppress
from pathlib import Path

from django.db import connection

from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Heartbeat, Installation

# The cluster's system id, the ids of the database and of one table (`pg_restore` makes it anew), and the timeline,
# with which the name of a WAL file begins. Any role may read these. A standby has no timeline to write to: null.
_POSTGRES_IDENTITY = """
    (pg_control_system()).system_identifier
    || '/' || (SELECT oid FROM pg_database WHERE datname = current_database()) || '/' || tableoid
    || '/' || CASE WHEN NOT pg_is_in_recovery() THEN left(pg_walfile_name(pg_current_wal_lsn()), 8) END
"""
_POSTGRES_EPOCH = f"""
    SELECT CASE WHEN identity NOT IN ('', actual) THEN actual ELSE seed_epoch END
    FROM (SELECT identity, seed_epoch, {_POSTGRES_IDENTITY} AS actual FROM core_installation) AS installation
"""
# An SQL expression. SQLite's file changes only while the service is stopped, so startup has already set the epoch.
SEED_EPOCH = f"coalesce(({_POSTGRES_EPOCH if ON_POSTGRES else 'SELECT seed_epoch FROM core_installation'}), '')"

# A Postgres data folder that is copied back has all the same ids, but no copy can keep a file's ctime. By default only
# a superuser may ask for that.
_MAY_READ_FILES = "has_function_privilege('pg_stat_file(text)', 'EXECUTE')"
_FOLDER_CTIME = "SELECT change FROM pg_stat_file('PG_VERSION')"

# Two empty files beside SQLite's. Copying over a file keeps its inode, and a new file may reuse one, so that is not
# enough to go by. The first file's ctime shows a folder that was put back. The second has the last heartbeat as its
# mtime, which shows an older database that was put back alone. A beat follows every write, for that purpose.
_MARKER, _LAST_BEAT = "-identity", "-heartbeat"


def read_seed_epoch() -> str:
    epoch: str = fetch_one(f"SELECT {SEED_EPOCH}")[0]
    return epoch


def record_identity() -> bool:
    """Store the database's identity. Returns whether another was stored before, which starts a new seed epoch."""
    with write_transaction():
        installation = Installation.objects.get_or_create(pk=1)[0]
        was_recorded, old_ctime = bool(installation.identity), installation.folder_ctime
        epoch = _update_postgres(installation) if ON_POSTGRES else _update_sqlite(installation)
        if has_changed := was_recorded and bool(epoch):
            installation.seed_epoch = epoch
        if epoch or installation.folder_ctime != old_ctime:  # a node may start while the database is read-only
            installation.save(update_fields=["identity", "folder_ctime", "seed_epoch"])
    return has_changed


def forget_identity() -> None:
    """Clear the stored identity, so that no new epoch starts. A restore replaces every seed itself."""
    Installation.objects.update(identity="")


def note_heartbeat() -> None:
    """Copy the last heartbeat to its file. Call it after the commit, so the file is never ahead of the database."""
    if not ON_POSTGRES:
        with suppress(OSError):  # the next start replaces the seeds if the file is gone
            os.utime(_sqlite_path(_LAST_BEAT), ns=(_last_beat_ns(),) * 2)


def _update_postgres(installation: Installation) -> str:
    """Put the current identity on `installation`. Return the new epoch if it has changed, and otherwise ''."""
    identity, may_read_files = fetch_one(f"SELECT {_POSTGRES_IDENTITY}, {_MAY_READ_FILES} FROM core_installation")
    if identity is None:  # a standby
        return ""
    ctime = fetch_one(_FOLDER_CTIME)[0] if may_read_files else None
    old_identity, old_ctime = installation.identity, installation.folder_ctime
    installation.identity, installation.folder_ctime = identity, ctime
    if identity != old_identity:
        return str(identity)  # which is the epoch that running nodes have been using since the change
    return f"{identity}/{ctime.timestamp():.0f}" if ctime and old_ctime and ctime != old_ctime else ""


def _update_sqlite(installation: Installation) -> str:
    """Put the current identity on `installation`. Return the new epoch if it has changed, and otherwise ''."""
    with suppress(FileNotFoundError):
        is_up_to_date = _sqlite_path(_LAST_BEAT).stat().st_mtime_ns <= _last_beat_ns()
        if is_up_to_date and _sqlite_identity() == installation.identity:
            return ""
    for suffix in (_MARKER, _LAST_BEAT):  # new files give an identity that no earlier copy has stored
        _sqlite_path(suffix).unlink(missing_ok=True)
        _sqlite_path(suffix).touch(0o600)
    note_heartbeat()
    installation.identity = _sqlite_identity()
    return installation.identity


def _last_beat_ns() -> int:
    return 1_000_000 * (Heartbeat.objects.values_list("beat_at", flat=True).first() or 0)


def _sqlite_path(suffix: str = "") -> Path:
    return Path(f"{os.path.realpath(connection.settings_dict['NAME'])}{suffix}")


def _sqlite_identity() -> str:
    return f"{_sqlite_path().stat().st_ino}/{_sqlite_path(_MARKER).stat().st_ctime_ns}"
