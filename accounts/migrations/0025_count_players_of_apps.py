from django.db import migrations, models

COUNT = """
    UPDATE accounts_app SET player_count = (
        SELECT count(*) FROM accounts_player WHERE app_id = accounts_app.id AND external_id IS NOT NULL
    )
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0024_tournaments")]

    operations = [
        migrations.AddField(
            model_name="app",
            name="player_count",
            field=models.PositiveIntegerField(db_default=0, default=0, editable=False),
        ),
        migrations.RunSQL(COUNT, migrations.RunSQL.noop),
        migrations.AlterField(model_name="groupmember", name="name", field=models.CharField(max_length=128)),
        migrations.AddIndex(
            model_name="groupmember", index=models.Index(fields=["name", "player"], name="members_of_group")
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(condition=models.Q(("is_staff", True)), fields=["id"], name="players_on_staff"),
        ),
    ]
