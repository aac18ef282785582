"""Idempotency keys become digests, and the admin's log gets the indexes that a deletion needs."""

from typing import Any

import django.db.models.deletion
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
DIGEST = {
    "postgresql": "left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 32)",
    "sqlite": "substr(SHA256(key), 1, 32)",  # a function that Django registers
}


def convert_keys(apps: Any, schema_editor: Any) -> None:
    """Nothing tells which of the stored keys moved money. So all become permanent, except those of the admin's forms."""
    records = apps.get_model("core", "IdempotencyRecord").objects
    for form in records.filter(fingerprint="", body__contains="?"):
        records.filter(player_id=form.player_id, key=form.key).update(body=form.body.partition("?")[0])
    digest = DIGEST[schema_editor.connection.vendor]
    schema_editor.execute(f"UPDATE core_idempotencyrecord SET key = {digest}, permanent = (fingerprint <> '')")


def tune(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for table in ("core_logmention", "core_reasonword"):
            schema_editor.execute(f"ALTER TABLE {table} SET ({AUTOVACUUM})")
        for column in ("permanent", "subject", "version"):
            schema_editor.execute(f"ALTER TABLE core_idempotencyrecord ALTER {column} SET STATISTICS 10")


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("core", "0006_installation"),
    ]

    operations = [
        migrations.CreateModel(
            name="LogMention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player_id", models.BigIntegerField(db_index=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("deed", "Deed"), ("rename", "Rename"), ("table", "Table")], max_length=6
                    ),
                ),
                ("template", models.TextField(blank=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ReasonWord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", models.TextField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="idempotencyrecord",
            name="permanent",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="idempotencyrecord",
            name="subject",
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.AddField(
            model_name="idempotencyrecord",
            name="version",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="idempotencyrecord",
            name="created_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddIndex(
            model_name="idempotencyrecord",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)), fields=["subject", "version"], name="answers_about"
            ),
        ),
        migrations.AddField(
            model_name="logmention",
            name="entry",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="admin.logentry"),
        ),
        migrations.AddField(
            model_name="reasonword",
            name="entry",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="admin.logentry"),
        ),
        migrations.RunSQL("CREATE INDEX log_by_object ON django_admin_log (content_type_id, object_id)"),
        migrations.RunPython(tune),
        migrations.RunPython(convert_keys),
    ]
