"""The backup file: a zip of the data, the secret key and a manifest."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from blackjack_api.values.errors import StartupError

FORMAT = 1
MANIFEST, SECRET_KEY = "blackjack-backup.json", "secret_key"
_ZIP_START = b"PK\x03\x04"
# What zipfile raises depends on which byte is wrong.
DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error, msgspec.DecodeError)


class _Heading(msgspec.Struct):
    """What every format has."""

    format: int
    version: str


class Manifest(_Heading):
    store: str
    made_at: str
    migrations: list[tuple[str, str]]
    installation: str = ""  # see `installations`; 0.2.0 and earlier wrote none


def create(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)  # the quickest, since play goes on beside it


def add(archive: ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)  # its size is not known beforehand


def finish(archive: ZipFile, manifest: Manifest, secret_key: str) -> None:
    """The manifest comes last, so that what a failure leaves in a pipe is no backup."""
    archive.writestr(SECRET_KEY, secret_key)
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))


def is_backup(path: Path) -> bool:
    with suppress(*DAMAGE), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def from_newer_version(name: str, version: str) -> StartupError:
    return StartupError(f"{name} was made by a newer version than this one. Install {version} or later to restore it.")


def damaged(name: str) -> StartupError:
    return StartupError(f"{name} is damaged. Use another copy, or an earlier backup.")


def open_checked(file: IO[bytes], name: str) -> tuple[ZipFile, Manifest]:
    """Reads all of it, so that damage shows before anything is changed."""
    file.seek(0)
    if file.read(len(_ZIP_START)) != _ZIP_START:
        raise StartupError(f"{name} is not a backup that `blackjack backup` made.")
    try:
        archive = ZipFile(file)
    except DAMAGE:
        raise StartupError(f"{name} is cut short, or its end is damaged. Use another copy.") from None
    if MANIFEST not in archive.namelist():
        raise StartupError(f"{name} is not a backup that `blackjack backup` finished.")
    try:
        heading = msgspec.json.decode(text := archive.read(MANIFEST), type=_Heading)
        if heading.format > FORMAT:
            raise from_newer_version(name, heading.version)
        manifest = msgspec.json.decode(text, type=Manifest)
        # No member is ever written empty, and SQLite would take an empty file for a new database.
        is_whole = all(each.file_size or each.is_dir() for each in archive.infolist()) and manifest.migrations
        if not is_whole or archive.testzip() or not archive.read(SECRET_KEY):
            raise damaged(name)
        return archive, manifest
    except DAMAGE:
        raise damaged(name) from None
