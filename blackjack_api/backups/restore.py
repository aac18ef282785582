"""Restoring a backup. Nothing changes until all of it is loaded, migrated and reseeded."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, NamedTuple

from django.conf import settings

from blackjack_api import environment
from blackjack_api.backups import archive, files, postgres, schema, sqlite
from blackjack_api.core.db.identity import forget_identity, record_identity
from blackjack_api.core.db.secret_key import is_database_key
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.values.errors import StartupError, on_os_error
from tables.play.services.reseeding import Reseeded, reseed_tables


class Restored(NamedTuple):
    made_at: str
    reseeded: Reseeded
    has_right_key: bool  # whether the next start will have the restored database's secret key


def restore(name: str, *, force: bool) -> Restored:
    with _opened(name) as file, ExitStack() as after_the_data:
        backup, manifest = archive.open_checked(file, shown := "The input" if name == "-" else name)
        _require_compatible(manifest, shown)
        with (postgres.loading if ON_POSTGRES else sqlite.loading)(backup, manifest.migrations, force=force):
            if set(schema.applied()) != set(manifest.migrations):  # otherwise migrating would hide the lost data
                raise archive.damaged(shown)
            schema.migrate_forward()
            key = backup.read(archive.SECRET_KEY).decode()
            if key != settings.SECRET_KEY and is_database_key(key):
                # Written now, so that a folder which cannot take it stops the restore before it changes anything.
                draft = after_the_data.enter_context(files.replacing(environment.key_file()))
                draft.write(key.encode())
                draft.flush()
            forget_identity()
            reseeded = reseed_tables(manifest.made_at)
    record_identity()
    return Restored(manifest.made_at, reseeded, is_database_key(environment.secret_key()))


def _require_compatible(manifest: archive.Manifest, name: str) -> None:
    if manifest.store != (store := postgres.NAME if ON_POSTGRES else sqlite.NAME):
        advice = "Unset DATABASE_URL" if ON_POSTGRES else "Set DATABASE_URL"
        raise StartupError(f"{name} is a backup of {manifest.store}, and cannot be restored to {store}. {advice}.")
    if schema.unknown(manifest.migrations):
        raise archive.from_newer_version(name, manifest.version)


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        with on_os_error(f"Cannot read {name}"):
            file = sys.stdin.buffer if name == "-" else stack.enter_context(open(os.path.expanduser(name), "rb"))
        if file.isatty():
            raise StartupError("A backup cannot be typed in. Redirect it, and give `docker compose` the option -T.")
        if file.seekable():
            yield file
        else:  # a zip is read from its end
            copy = stack.enter_context(tempfile.TemporaryFile(dir=environment.data_dir()))
            shutil.copyfileobj(file, copy)
            yield copy
