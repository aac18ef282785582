"""Renames two models but not their tables, and gives autovacuum back the server's own pace and thresholds."""

from typing import Any

from django.db import migrations

OPTIONS = ", ".join(
    f"{part}autovacuum_vacuum_{option}"
    for part in ("", "toast.")
    for option in ("cost_delay", "threshold", "insert_threshold")
)


def reset_autovacuum(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for app in ("accounts", "core", "tables"):
            for model in apps.get_app_config(app).get_models():
                schema_editor.execute(f"ALTER TABLE {model._meta.db_table} RESET ({OPTIONS})")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0017_facts_for_erasure"),
        ("core", "0008_heartbeat_and_job_runs"),
        ("tables", "0019_stays_of_those_present"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Sums", "tables_sums"),
                migrations.RenameModel("Sums", "PeriodStatistics"),
                migrations.AlterModelTable("Habit", "tables_habit"),
                migrations.RenameModel("Habit", "DecisionStatistics"),
            ]
        ),
        migrations.RunPython(reset_autovacuum, migrations.RunPython.noop),
    ]
