"""The time of each erasure's next turn."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0014_webhook_stops_and_old_secret"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasure",
            name="due_at",
            field=models.BigIntegerField(db_default=0, db_index=True),
        ),
    ]
