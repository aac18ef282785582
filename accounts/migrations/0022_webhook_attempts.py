from typing import Any

from django.db import migrations, models


def mark_acknowledged(apps: Any, schema_editor: Any) -> None:
    """An acknowledged webhook used to be marked by -1 in place of its count, so that count is not known."""
    apps.get_model("accounts", "AppEvent").objects.filter(attempts=-1).update(acknowledged=True, attempts=0)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0021_seasons_and_bonuses")]

    operations = [
        migrations.AddField("appevent", "earlier_attempts", models.SmallIntegerField(db_default=0)),
        migrations.AddField("appevent", "acknowledged", models.BooleanField(db_default=False)),
        migrations.RunPython(mark_acknowledged, migrations.RunPython.noop),
    ]
