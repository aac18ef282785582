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
    ]
