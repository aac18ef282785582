from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def skip_json_statistics(apps: Any, schema_editor: Any) -> None:
    """Statistics on JSON would sort whole documents, which no query compares."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE tables_tournament ALTER rules SET STATISTICS 0, ALTER prizes SET STATISTICS 0"
        )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0024_tournaments"),
        ("tables", "0023_indexes_for_the_lobby"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "waiting"),
                            ("playing", "playing"),
                            ("through", "through"),
                            ("done", "done"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("stage", models.IntegerField(default=0)),
                ("table_number", models.BigIntegerField(default=0)),
                ("chips", models.BigIntegerField()),
                ("hands", models.IntegerField(default=0)),
                ("lasted", models.IntegerField(default=0)),
                ("left", models.BooleanField(default=False)),
                ("place", models.IntegerField(null=True)),
                ("rank", models.IntegerField(null=True)),
                ("prize", models.BigIntegerField(null=True)),
                ("settled", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                ("id", models.SlugField(max_length=64, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60)),
                ("by_player", models.BooleanField(default=False)),
                ("invite", models.CharField(blank=True, max_length=32)),
                ("created_at", models.DateTimeField()),
                ("format", models.CharField(choices=[("knockout", "knockout"), ("race", "race")], max_length=8)),
                ("like", models.CharField(max_length=64, null=True)),
                ("variant", models.CharField(max_length=32)),
                ("rules", models.JSONField()),
                ("entry_fee", models.BigIntegerField(default=0)),
                ("added", models.BigIntegerField(default=0)),
                ("prizes", models.JSONField()),
                ("chips", models.BigIntegerField()),
                ("hands", models.IntegerField()),
                ("advance", models.IntegerField()),
                ("players", models.IntegerField(null=True)),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "repeat",
                    models.CharField(choices=[("daily", "daily"), ("weekly", "weekly")], max_length=6, null=True),
                ),
                ("tz", models.CharField(max_length=64, null=True)),
                ("series", models.CharField(max_length=64, null=True)),
                ("series_starts_at", models.DateTimeField(null=True)),
                ("series_ends_at", models.DateTimeField(null=True)),
                ("next_opens_at", models.DateTimeField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "open"),
                            ("running", "running"),
                            ("finished", "finished"),
                            ("cancelled", "cancelled"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                ("stage", models.IntegerField(default=0)),
                ("stage_tables", models.IntegerField(default=0)),
                ("entrants", models.IntegerField(default=0)),
                ("top_gain", models.BigIntegerField(default=0)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("settled", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="table",
            name="tables_for_practice",
        ),
        migrations.RemoveIndex(
            model_name="table",
            name="tables_open_in_private",
        ),
        migrations.AlterField(
            model_name="hand",
            name="kind",
            field=models.CharField(
                choices=[
                    ("hand", "hand"),
                    ("insurance", "insurance"),
                    ("side_bet", "side_bet"),
                    ("dealing", "dealing"),
                    ("tournament", "tournament"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tournament_entries",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="table",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tables.table",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="app",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tournaments",
                to="accounts.app",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="host",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="hosted_tournaments",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="tables.tournament",
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="tables.tournament",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("practice", True), ("tournament", None)),
                fields=["changed_at"],
                name="tables_for_practice",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("tournament__isnull", False)),
                fields=["tournament", "status"],
                name="tables_of_tournament",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(
                    ("private", True), models.Q(("status", "closed"), _negated=True), ("tournament", None)
                ),
                fields=["changed_at"],
                name="tables_open_in_private",
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["app", "created_at", "id"], name="tournaments_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("settled", False)), fields=["app", "created_at", "id"], name="tournaments_unsettled"
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("ended_at", None), ("format", "race"), ("status", "running")),
                fields=["ends_at"],
                name="races_under_way",
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("next_opens_at__isnull", False)), fields=["next_opens_at"], name="series_due"
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("series__isnull", False)), fields=["series"], name="tournaments_of_series"
            ),
        ),
        migrations.AddIndex(
            model_name="entrant",
            index=models.Index(fields=["tournament", "stage", "chips", "lasted", "player"], name="standings"),
        ),
        migrations.AddIndex(
            model_name="entrant",
            index=models.Index(fields=["tournament", "status", "table_number"], name="entrants_by_status"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("tournament", "player"), name="entered_once"),
        ),
        migrations.RunPython(skip_json_statistics, migrations.RunPython.noop),
    ]
