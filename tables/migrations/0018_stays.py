"""Stays, by which a deletion finds a player's records."""

from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# As every other table has it, for both its parts.
AUTOVACUUM = ", ".join(
    f"{part}{option}"
    for part in ("", "toast.")
    for option in (
        "vacuum_truncate = off",
        "autovacuum_vacuum_threshold = 5000",
        "autovacuum_vacuum_insert_threshold = 100000",
        "autovacuum_vacuum_cost_delay = 20",
    )
)


def tune(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(f"ALTER TABLE tables_stay SET ({AUTOVACUUM})")
        schema_editor.execute(f"ALTER TABLE tables_staybackfill SET ({AUTOVACUUM}), ALTER place SET STATISTICS 0")


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0017_renew_invites_after_kicks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StayBackfill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.SmallIntegerField(default=0)),
                ("place", models.JSONField(null=True)),
                ("batches", models.IntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_event", models.BigIntegerField()),
                ("first_round", models.IntegerField()),
                ("last_event", models.BigIntegerField(null=True)),
                ("last_round", models.IntegerField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["player", "last_event"], name="stays_of_player")],
            },
        ),
        migrations.RunPython(tune, migrations.RunPython.noop),
    ]
