from django.db import migrations, models

import tables.models.expressions


class Migration(migrations.Migration):
    dependencies = [("tables", "0024_tournaments")]

    operations = [
        migrations.AddField(
            model_name="table",
            name="dealers_seated",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Case(
                    models.When(
                        models.Q(("listed__in", [True]), ("practice", False), ("original__isnull", False)),
                        then=models.Case(models.When(state__dealer_seat__has_key="player", then=1), default=0),
                    )
                ),
                output_field=models.SmallIntegerField(),
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="players_seated",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Case(
                    models.When(
                        models.Q(("listed__in", [True]), ("practice", False), ("original__isnull", False)),
                        then=tables.models.expressions.JSONArrayLength("state__seats"),
                    )
                ),
                output_field=models.SmallIntegerField(),
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("players_seated__isnull", False)),
                fields=["original", "status", "-players_seated", "created_at"],
                name="copies_by_players",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("dealers_seated__isnull", False)),
                fields=["original", "status", "-dealers_seated", "created_at"],
                name="copies_by_dealers",
            ),
        ),
    ]
