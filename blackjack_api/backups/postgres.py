"""Postgres's data in a backup: each table as COPY writes it. The schema comes from the migrations."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedWriter, TextIOWrapper
from typing import Any, cast
from zipfile import ZipFile

import psycopg
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model

from blackjack_api.backups import archive, errors, schema
from blackjack_api.core.db.preflight import require_database, require_supported_database
from blackjack_api.core.db.sql import own_connection_parameters
from blackjack_api.core.db.timeouts import LIFT_TIMEOUTS
from tables.audit.check import read_snapshot
from tables.play.store.wakeups import CHANNEL

NAME = "Postgres"
_CHUNK = 2**17
_WATCH_SECONDS = 0.5
# Finds running services: a worker listens and a scheduler polls. An idle pooler connection or psql does neither.
_SERVICES = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
    AND pid <> pg_backend_pid() AND (query = %s OR query_start > now())
"""
_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
    WHERE contype = 'f' AND conrelid = ANY(%s::text[]::regclass[])
"""

_quote = connection.ops.quote_name


def _member(table: str) -> str:
    return f"tables/{table}.tsv"


def _copy(table: str, columns: list[str], direction: str) -> str:
    return f"COPY {_quote(table)} ({', '.join(map(_quote, columns))}) {direction}"


def dump(backup: ZipFile) -> list[schema.Migration]:
    with read_snapshot(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL extra_float_digits = 1")  # a server that is set to less would round them
        migrations = schema.require_known_data()
        for table, model in schema.models_after(migrations).items():
            columns = [str(field.column) for field in model._meta.local_concrete_fields if not field.generated]
            # COPY yields row by row, and compressing each alone is slow.
            with BufferedWriter(cast("Any", archive.add(backup, _member(table))), _CHUNK) as member:
                member.write("\t".join(columns).encode() + b"\n")
                with cursor.copy(_copy(table, columns, "TO STDOUT")) as rows:
                    member.writelines(rows)
    return migrations


def migration_times(backup: ZipFile) -> list[str]:
    """Return when each migration was applied to the database in a backup."""
    with TextIOWrapper(backup.open(_member("django_migrations")), encoding="utf-8") as member:
        return [row["applied"] for row in csv.DictReader(member, delimiter="\t")]


@contextmanager
def loading(backup: ZipFile, migrations: list[schema.Migration], *, force: bool) -> Iterator[None]:
    """Load a backup for the block to work on. It replaces the database only if the block succeeds."""
    require_database()
    _require_no_service()
    require_supported_database()
    with transaction.atomic():
        _execute(LIFT_TIMEOUTS)
        if tables := _our_tables():
            if not force:
                raise errors.holds_data()
            # No CASCADE: someone's view of a table stops the restore, and is not lost.
            _execute(f"DROP TABLE {', '.join(map(_quote, tables))}")
        _execute("DROP FUNCTION IF EXISTS accounts_refuse_change")
        schema.migrate_to(migrations)
        _fill(backup, schema.models_after(migrations))
        yield


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _require_no_service() -> None:
    """Raise if a worker or a scheduler uses the database. Call it before Django's pool opens, which would count."""
    with psycopg.connect(**own_connection_parameters()) as database:
        database.execute(LIFT_TIMEOUTS)
        database.execute("SELECT pg_sleep(%s)", [_WATCH_SECONDS])
        if database.execute(_SERVICES, [f"LISTEN {CHANNEL}"]).fetchall():
            raise errors.in_use()


def _our_tables() -> list[str]:
    """List this service's tables. Those that a newer version made are recognised by their app's prefix."""
    applied = set(schema.applied())
    newer = schema.unknown(applied)
    known = schema.models_after(applied - newer).keys() | connection.introspection.django_table_names()
    prefixes = tuple(f"{app}_" for app, _ in newer)
    return [table for table in connection.introspection.table_names() if table in known or table.startswith(prefixes)]


def _fill(backup: ZipFile, models: dict[str, type[Model]]) -> None:
    with connection.cursor() as cursor:
        # Foreign keys are dropped and added again, so each is checked in one pass and not row by row from memory.
        cursor.execute(_FOREIGN_KEYS, [list(models)])
        keys = cursor.fetchall()
        _execute(*(f"ALTER TABLE {table} DROP CONSTRAINT {name}" for table, name, _ in keys))
        for table, model in models.items():
            if model._base_manager.exists():  # a migration's own rows; the ledger refuses even an idle DELETE
                cursor.execute(f"DELETE FROM {_quote(table)}")
            with backup.open(_member(table)) as member:
                columns = member.readline().decode().split()
                with cursor.copy(_copy(table, columns, "FROM STDIN")) as rows:
                    while chunk := member.read(_CHUNK):
                        rows.write(chunk)
            cursor.execute(f"ANALYZE {_quote(table)}")
    _execute(*(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}" for table, name, definition in keys))
    _execute(*connection.ops.sequence_reset_sql(no_style(), list(models.values())))
