from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0022_vacuum_job_runs_rarely")]

    operations = [
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["app", "listed", "original", "created_at", "id"], name="tables_by_parent"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("original__isnull", False)),
                fields=["original", "listed", "status"],
                name="tables_following_by_status",
            ),
        ),
        migrations.RemoveIndex(model_name="table", name="tables_following"),
    ]
