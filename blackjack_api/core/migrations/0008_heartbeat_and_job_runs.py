from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0007_permanent_keys_and_log_mentions")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Pulse", "core_pulse"),
                migrations.RenameModel("Pulse", "Heartbeat"),
            ]
        ),
        migrations.CreateModel(
            name="JobRun",
            fields=[
                ("name", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("succeeded_at", models.DateTimeField()),
            ],
            options={"default_permissions": ()},
        ),
    ]
