from typing import Any

from django.db import migrations, models
from django.db.models.functions import Cast, Coalesce


def name_players_in_the_log(apps: Any, schema_editor: Any) -> None:
    """Such entries held the player's id in place of their name. `object_id` still does."""
    players = apps.get_model("accounts", "Player").objects
    name = players.filter(pk=Cast(models.OuterRef("object_id"), models.BigIntegerField())).values("username")
    entries = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="accounts", content_type__model="player", object_repr=models.F("object_id")
    )
    entries.update(object_repr=Coalesce(models.Subquery(name), "object_repr"))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_token_sign_up_digest"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]

    operations = [
        migrations.AddField("player", "sessions_ended_at", models.DateTimeField(editable=False, null=True)),
        migrations.RunPython(name_players_in_the_log, migrations.RunPython.noop),
    ]
