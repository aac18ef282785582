"""Postgres compresses a table's state on every move. LZ4 does that several times as fast as its default."""

from typing import Any

from django.db import migrations

COLUMNS = (("tables_table", "state"), ("tables_round", "log"), ("core_idempotencyrecord", "body"))


def use_lz4(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        changes = " ".join(f"ALTER TABLE {table} ALTER {column} SET COMPRESSION lz4;" for table, column in COLUMNS)
        # A Postgres that was built without it keeps its default.
        schema_editor.execute(f"DO $$ BEGIN {changes} EXCEPTION WHEN feature_not_supported THEN NULL; END $$", None)


class Migration(migrations.Migration):
    dependencies = [("tables", "0002_hands_by_table"), ("core", "0001_initial")]
    operations = [migrations.RunPython(use_lz4, migrations.RunPython.noop)]
