"""The backup file: a zip of the data, the secret key and a manifest."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec

from blackjack_api.values.errors import StartupError

FORMAT = 1
MANIFEST, SECRET_KEY = "blackjack-backup.json", "secret_key"
_ZIP_START = b"PK\x03\x04"
# What zipfile raises depends on which byte is wrong.
DAMAGE_ERRORS = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error, msgspec.DecodeError)


class _Header(msgspec.Struct):
    """The part of the manifest that every backup format has."""

    format: int
    version: str


class Manifest(_Header):
    store: str
    made_at: str
    migrations: list[tuple[str, str]]
    installation: str = ""  # see `installations`; 0.2.0 and earlier wrote none


def add(archive: ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)  # its size is not known beforehand


def is_backup(path: Path) -> bool:
    with suppress(*DAMAGE_ERRORS), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def from_newer_version(name: str, version: str) -> StartupError:
    return StartupError(f"{name} was made by a newer version than this one. Install {version} or later to restore it.")


def damaged(name: str) -> StartupError:
    return StartupError(f"{name} is damaged. Use another copy, or an earlier backup.")


def open_checked(file: IO[bytes], name: str) -> tuple[ZipFile, Manifest]:
    """Open a backup and verify all of it, so that damage shows before anything is changed."""
    file.seek(0)
    if file.read(len(_ZIP_START)) != _ZIP_START:
        raise StartupError(f"{name} is not a backup that `blackjack backup` made.")
    try:
        archive = ZipFile(file)
    except DAMAGE_ERRORS:
        raise StartupError(f"{name} is cut short, or its end is damaged. Use another copy.") from None
    if MANIFEST not in archive.namelist():
        raise StartupError(f"{name} is not a backup that `blackjack backup` finished.")
    try:
        header = msgspec.json.decode(text := archive.read(MANIFEST), type=_Header)
        if header.format > FORMAT:
            raise from_newer_version(name, header.version)
        manifest = msgspec.json.decode(text, type=Manifest)
        # No member is ever written empty, and SQLite would take an empty file for a new database.
        is_complete = all(each.file_size or each.is_dir() for each in archive.infolist()) and manifest.migrations
        if not is_complete or archive.testzip() or not archive.read(SECRET_KEY):
            raise damaged(name)
        return archive, manifest
    except DAMAGE_ERRORS:
        raise damaged(name) from None
