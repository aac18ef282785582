"""Telling one installation's backups from another's.

An installation's id is the microsecond of its first migration. Unlike a random id, that is in the databases and the
backups of every release, and it stays the same through upgrades and restores.
"""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

import msgspec
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from blackjack_api.backups import archive, postgres, sqlite


def _id_from(migration_times: list[datetime]) -> str:
    first = min(migration_times)
    return (first.astimezone(UTC) if first.tzinfo else first.replace(tzinfo=UTC)).isoformat()  # SQLite stores no zone


def of_database() -> str:
    return _id_from([each.applied for each in MigrationRecorder(connection).applied_migrations().values()])


def of_backup(path: Path) -> str | None:
    """Return the id of the installation that made a backup, or None if the backup cannot be read."""
    try:
        with ZipFile(path) as backup:
            manifest = msgspec.json.decode(backup.read(archive.MANIFEST), type=archive.Manifest)
            if manifest.installation:
                return manifest.installation
            is_sqlite = manifest.store == sqlite.NAME
            times = sqlite.migration_times(backup, path.parent) if is_sqlite else postgres.migration_times(backup)
        return _id_from([datetime.fromisoformat(each) for each in times])
    except (*archive.DAMAGE_ERRORS, TypeError, sqlite3.DatabaseError):
        return None
