"""Making a backup."""

import os
import stat
import sys
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.utils import timezone

from blackjack_api import environment
from blackjack_api.backups import archive, files, installations, postgres, schema, sqlite
from blackjack_api.core.db.preflight import describe_database, require_database
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.values.errors import StartupError, on_os_error
from blackjack_api.values.times import format_datetime


def back_up(name: str) -> None:
    require_database()
    schema.require_known_data()
    with on_os_error(f"Cannot write the backup to {'standard output' if name == '-' else name}"):
        if name == "-":
            _to_standard_output()
        else:
            with files.replacing(path := _free_path(name)) as file:
                _write(file, path.parent)


def _free_path(name: str) -> Path:
    path = Path(os.path.expanduser(name))
    if path.is_dir() or name.endswith(os.sep):
        raise StartupError(f"Name a file, not a folder: for example {os.path.join(name, 'blackjack.zip')}.")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        _require_own_backup(path, name)
    return path.resolve()


def _require_own_backup(path: Path, name: str) -> None:
    if not (path.is_file() and archive.is_backup(path)):
        raise StartupError(f"{name} exists and is not a backup, so it is left alone. Choose another name.")
    if (installation := installations.of_backup(path)) is None:
        raise StartupError(f"{name} is a backup that cannot be read, so it is left alone. Choose another name.")
    if installation != installations.of_database():
        raise StartupError(
            f"{name} is a backup of another installation than {describe_database()}, so it is left alone."
            " Check DATABASE_URL and BLACKJACK_DATA_DIR, or choose another name."
        )


def _to_standard_output() -> None:
    if sys.stdout.isatty():
        raise StartupError("A backup is not for a terminal. Redirect it, and give `docker compose` the option -T.")
    with open(sys.stdout.fileno(), "wb", closefd=False) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.fchmod(file.fileno(), 0o600)
        _write(file, None)


def _write(file: IO[bytes], scratch: Path | None) -> None:
    made_at, installation = format_datetime(timezone.now()), installations.of_database()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as backup:  # the quickest level, since play goes on
        if ON_POSTGRES:
            store, migrations = postgres.NAME, postgres.dump(backup)
        else:
            store, migrations = sqlite.NAME, sqlite.dump(backup, scratch or environment.data_dir())
        manifest = archive.Manifest(archive.FORMAT, version("blackjack-api"), store, made_at, migrations, installation)
        backup.writestr(archive.SECRET_KEY, settings.SECRET_KEY)
        backup.writestr(archive.MANIFEST, msgspec.json.encode(manifest))  # last, so a partial file is no valid backup
