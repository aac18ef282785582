"""The jobs' few rows are updated every minute. By default Postgres would vacuum and analyze them every two minutes,
which writes more than all else that an idle service does. It reuses the space in their one page without that."""

from typing import Any

from django.db import migrations


def _alter(change: str) -> Any:
    def run(apps: Any, schema_editor: Any) -> None:
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(f"ALTER TABLE core_jobrun {change}")

    return run


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0009_service"),
        ("tables", "0021_tables_of_apps"),  # in this app, to follow its reset of every table's thresholds
    ]

    operations = [
        migrations.RunPython(
            _alter("SET (autovacuum_vacuum_threshold = 10000, autovacuum_analyze_threshold = 10000)"),
            _alter("RESET (autovacuum_vacuum_threshold, autovacuum_analyze_threshold)"),
        )
    ]
