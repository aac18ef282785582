"""SQLite's data in a backup: a copy of its file."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.db import connection

from blackjack_api.backups import archive, errors, files, schema
from blackjack_api.core.db.sql import fetch_one

NAME = "SQLite"
_MEMBER = "blackjack.sqlite3"


def dump(backup: ZipFile, scratch: Path) -> list[schema.Migration]:
    migrations = schema.require_known_data()
    with files.scratch_file(scratch) as copy:
        # VACUUM INTO reads one snapshot. SQLite's backup API restarts after every write, and so may never end.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
        with copy.open("rb") as source, archive.add(backup, _MEMBER) as member:
            shutil.copyfileobj(source, member)
    return migrations


def migration_times(backup: ZipFile, scratch: Path) -> list[str]:
    """Return when each migration was applied to the database in a backup."""
    with files.scratch_file(scratch) as copy:
        _extract(backup, copy)
        with closing(sqlite3.connect(copy)) as database:
            return [applied for (applied,) in database.execute("SELECT applied FROM django_migrations")]


def _extract(backup: ZipFile, path: Path) -> None:
    with backup.open(_MEMBER) as member, path.open("wb") as file:
        shutil.copyfileobj(member, file)


@contextmanager
def loading(backup: ZipFile, migrations: list[schema.Migration], *, force: bool) -> Iterator[None]:
    """Load a backup for the block to work on. It replaces the database only if the block succeeds."""
    path = Path(connection.settings_dict["NAME"]).resolve()
    with files.scratch_file(path.parent) as draft:
        with _exclusive_lock(path, force=force):
            _extract(backup, draft)
            with _connected_to(draft):
                if fetch_one("PRAGMA quick_check(1)") != ("ok",):
                    raise archive.damaged("The backup's database")
                yield
        # Otherwise the old file's write-ahead log would be applied to the new one.
        for suffix in ("-wal", "-shm", "-journal"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        files.put_in_place(draft, path)


@contextmanager
def _exclusive_lock(path: Path, *, force: bool) -> Iterator[None]:
    """Lock the database exclusively. In WAL mode this fails while any other connection is open, even an idle one."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        try:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            has_data = bool(database.execute("SELECT 1 FROM sqlite_master").fetchall())
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise errors.in_use() from None
            has_data = True  # it is damaged, which is a good reason to restore
        if has_data and not force:
            raise errors.holds_data()
        yield


@contextmanager
def _connected_to(draft: Path) -> Iterator[None]:
    original_name = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = draft
    try:
        yield
        # Closing would empty the log into the file too, but would keep quiet about a full disk.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        connection.close()
        connection.settings_dict["NAME"] = original_name
