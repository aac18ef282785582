from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_owners_of_older_sessions"),
    ]

    operations = [
        migrations.AddField(
            model_name="app",
            name="old_webhook_secret",
            field=models.CharField(db_default="", default="", editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="app",
            name="old_webhook_secret_until",
            field=models.BigIntegerField(db_default=0, default=0, editable=False),
        ),
        migrations.AddField(
            model_name="app",
            name="webhook_paused_until",
            field=models.BigIntegerField(db_default=0, default=0, editable=False),
        ),
        migrations.AddField(
            model_name="app",
            name="webhook_stopped_at",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddIndex(
            model_name="appevent",
            index=models.Index(
                condition=models.Q(("due_at__isnull", True), ("failure", ""), ("number__isnull", False)),
                fields=["app", "number"],
                name="feed_prunable",
            ),
        ),
    ]
