"""Checks and migrates the database on every start. The first start also creates the tables, groups and operator."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DatabaseError, connection

from accounts.models import Player
from blackjack_api import environment
from blackjack_api.backups.files import replacing
from blackjack_api.core.db.preflight import (
    describe_database,
    migrations_pending,
    require_database,
    require_supported_database,
)
from blackjack_api.core.db.secret_key import is_database_key, record_key
from blackjack_api.core.db.sql import ON_POSTGRES, first_line, own_connection_parameters
from blackjack_api.core.db.timeouts import LIFT_TIMEOUTS
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import SetupStep
from blackjack_api.core.uptime import start_heartbeat
from blackjack_api.server.sqlite_snapshot import load_snapshot_if_empty
from blackjack_api.values.errors import StartupError
from tables.lobby.services.opening import PRESETS, open_table
from tables.models import Table
from tables.play.services.reseeding import notice_replaced_database
from tables.players.admin.groups import create_groups
from tables.tournaments.services.series import open_weekly_race

ADMIN = "admin"
_SETUP_LOCK = 21_21_21  # any number that nothing else in the database locks
_REPLACED_NOTICE = "It was copied, restored or promoted since the last start, so each table replaces its secret seeds."


def prepare_database() -> None:
    """Check, migrate and set up the database. Several nodes or workers may call this at once."""
    try:
        with _setup_lock():
            require_supported_database()
            if not ON_POSTGRES:
                load_snapshot_if_empty()
            if migrations_pending():
                call_command("migrate", interactive=False, verbosity=0)
            _require_database_key()
            print(f"Using {describe_database()}.", flush=True)
            if notice_replaced_database():
                print(_REPLACED_NOTICE, flush=True)
            seed_tables()
            seed_groups()
            if not settings.PRIVATE_GAME:  # nobody would see the password
                create_admin()
            start_heartbeat()
    except (DatabaseError, OSError, psycopg.Error) as error:
        reason = first_line(error)
        if "prepared statement" in reason:
            reason += ". Behind a pooler that does not keep them, set BLACKJACK_PREPARED_STATEMENTS=off."
        raise StartupError(f"Cannot set up the database: {reason}") from None
    # Close the connections: this thread is done with them, and a supervisor process never uses the database again.
    connection.close()
    if ON_POSTGRES:
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def _setup_lock() -> Iterator[None]:
    if not ON_POSTGRES:
        folder = os.open(environment.data_dir(), os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            require_database()  # under the lock, since opening a new file writes to it
            yield
        finally:
            os.close(folder)
        return
    require_database()
    # A transaction-level lock, since behind PgBouncer a session-level lock would stay held after we disconnect.
    with psycopg.connect(**own_connection_parameters()) as holder:
        holder.execute("SET LOCAL lock_timeout = 0")
        holder.execute(LIFT_TIMEOUTS)
        holder.execute(f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})")
        yield


def _require_database_key() -> None:
    if not is_database_key(settings.SECRET_KEY):
        source = "SECRET_KEY" if environment.text("SECRET_KEY") else environment.key_file()
        raise StartupError(
            f"The key in {source} is not the secret key of {describe_database()}. Set SECRET_KEY to the key of the"
            " other nodes, or to the one in the file secret_key in the first node's data folder. To change the key on"
            " purpose, which signs every browser out and costs guests their accounts, run `blackjack rekey`."
        )
    record_key()


def _is_first_time(step: str) -> bool:
    return SetupStep.objects.get_or_create(name=step)[1]


def seed_tables() -> None:
    """Open the preset tables and a weekly race in a new installation. An upgrade opens none."""
    with write_transaction():
        if not _is_first_time("table classic"):  # existing databases store this name, so it must not change
            return
        # Lists show the newest first, and the first preset belongs on top.
        for table_id, preset in reversed(PRESETS.items()):
            if not Table.objects.filter(pk=table_id).exists():
                open_table(table_id=table_id, name=preset.name, variant=preset.variant, rules=preset.rules)
        open_weekly_race()


def seed_groups() -> None:
    with write_transaction():
        create_groups()


def create_admin() -> None:
    chosen = environment.text("BLACKJACK_ADMIN_PASSWORD")
    password = chosen or secrets.token_urlsafe(12)
    with write_transaction():
        if not _is_first_time("admin") or Player.objects.named(ADMIN).exists():
            return
        try:
            Player.objects.create_superuser(ADMIN, password)
        except ValidationError as error:
            raise StartupError(f"Choose another BLACKJACK_ADMIN_PASSWORD. {' '.join(error.messages)}") from None
        shown = "as in BLACKJACK_ADMIN_PASSWORD" if chosen else _describe_generated_password(password)
    print(f"Created the operator `{ADMIN}` with the password {shown}", flush=True)


def _describe_generated_password(password: str) -> str:
    """What to print of a generated password. A container's output is kept as its log, which more people can read."""
    if environment.boolean("BLACKJACK_PRINT_ADMIN_PASSWORD", default=True):
        return f"{password} (shown only this once)"
    with replacing(path := environment.data_dir() / "admin_password") as file:
        file.write(f"{password}\n".encode())
    return f"in the file {path}"
