from typing import Any

from django.db import migrations, models


def sample_lightly(apps: Any, schema_editor: Any) -> None:
    """The column with the highest target decides how many rows Postgres reads for the table's statistics."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE core_idempotencyrecord ALTER subtotal SET STATISTICS 10")


class Migration(migrations.Migration):
    dependencies = [("core", "0004_uptime_and_answer_sizes")]

    operations = [
        migrations.AddField(model_name="idempotencyrecord", name="subtotal", field=models.IntegerField(null=True)),
        migrations.AddIndex(
            model_name="idempotencyrecord",
            index=models.Index(
                condition=models.Q(("subtotal__isnull", False)),
                fields=["player_id", "created_at"],
                name="answers_summed",
            ),
        ),
        migrations.RunPython(sample_lightly, migrations.RunPython.noop),
    ]
