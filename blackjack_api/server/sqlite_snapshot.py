"""Sets up a new SQLite database from a dump of a freshly migrated one. Running the migrations would take seconds.

The dump records which migrations it has had, so any later ones are applied afterwards as usual.
"""

from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from blackjack_api.core.db.transactions import write_transaction

SNAPSHOT = Path(__file__).with_suffix(".sql")


def load_snapshot_if_empty() -> None:
    if connection.introspection.table_names():
        return
    # The dump is in alphabetical order, so a row may come before the table that it refers to.
    with connection.constraint_checks_disabled(), write_transaction(), connection.cursor() as cursor:
        # One by one, since `executescript` would commit, and an interrupted start must leave the database empty.
        for statement in SNAPSHOT.read_text(encoding="utf-8").split(";\n"):
            cursor.execute(statement)
        # Backups tell installations apart by the time of their first migration.
        MigrationRecorder(connection).migration_qs.update(applied=timezone.now())
