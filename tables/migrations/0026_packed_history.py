"""New rounds, and the events of a player's own table, are stored compressed. No existing row is rewritten."""

from typing import Any

from django.db import migrations, models

from tables.models.fields import PackedJSONField


def sample_lightly(apps: Any, schema_editor: Any) -> None:
    """Keep ANALYZE of the events as cheap as it is for their other columns."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE tables_event ALTER earlier SET STATISTICS 0, ALTER earlier_count SET STATISTICS 10"
        )


class Migration(migrations.Migration):
    dependencies = [("tables", "0025_seats_taken_at_copies")]

    operations = [
        # The columns stay as they are, but SQLite would copy the whole table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("round", "log", PackedJSONField(null=True)),
                migrations.AlterField("round", "rules", PackedJSONField()),
            ]
        ),
        migrations.AddField("event", "earlier", PackedJSONField(null=True)),
        migrations.AddField("event", "earlier_count", models.SmallIntegerField(null=True)),
        migrations.AddField("shoe", "deck_size", models.SmallIntegerField(null=True)),
        migrations.RunPython(sample_lightly, migrations.RunPython.noop),
    ]
