"""Spreads autovacuum's work out. At Postgres's own pace it comes in one burst, and moves queue up meanwhile."""

from typing import Any

from django.db import migrations

# Ten times Postgres's pause. The work between pauses is still the server's to set, by `autovacuum_vacuum_cost_limit`.
PACE = "autovacuum_vacuum_cost_delay = 20, toast.autovacuum_vacuum_cost_delay = 20"

# Their rows expire, which brings a vacuum anyway. One for new rows alone would write each page out once more.
LOGS = ("tables_event", "core_idempotencyrecord")
NOT_FOR_NEW_ROWS = "autovacuum_vacuum_insert_threshold = -1, toast.autovacuum_vacuum_insert_threshold = -1"


def tune(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    for app in ("accounts", "core", "tables"):
        for model in apps.get_app_config(app).get_models():
            schema_editor.execute(f"ALTER TABLE {model._meta.db_table} SET ({PACE})")
    for table in LOGS:
        schema_editor.execute(f"ALTER TABLE {table} SET ({NOT_FOR_NEW_ROWS})")


class Migration(migrations.Migration):
    dependencies = [("tables", "0015_room_to_rewrite")]
    operations = [migrations.RunPython(tune, migrations.RunPython.noop)]
