"""Spares a young, busy database most of autovacuum's round, after each step of which moves must be planned anew."""

from typing import Any

from django.db import migrations, models

# Play adds rows to these all the time, and they are read along their indexes.
HISTORY = ("accounts_transfer", "tables_round", "tables_hand", "tables_bet", "tables_grade", "tables_habit")

# Postgres adds a fifth of a table's rows to each threshold, so large tables are vacuumed much as they would be without.
THRESHOLDS = ", ".join(
    f"{part}autovacuum_vacuum_threshold = 5000, {part}autovacuum_vacuum_insert_threshold = 100000"
    for part in ("", "toast.")
)


def tune(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    for app in ("accounts", "core", "tables"):
        for model in apps.get_app_config(app).get_models():
            table, changes = model._meta.db_table, [f"SET ({THRESHOLDS})"]
            for field in model._meta.concrete_fields:
                if table in HISTORY and not isinstance(field, models.JSONField):
                    changes.append(f'ALTER "{field.column}" SET STATISTICS 20')  # a sample of 6,000 rows, not 30,000
            schema_editor.execute(f"ALTER TABLE {table} {', '.join(changes)}")


class Migration(migrations.Migration):
    dependencies = [("tables", "0013_gentle_autovacuum")]
    operations = [migrations.RunPython(tune, migrations.RunPython.noop)]
