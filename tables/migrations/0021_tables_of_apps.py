from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0018_app_settings"),
        ("tables", "0020_statistics_models_and_default_autovacuum"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="drop_in",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="table",
            name="external_id",
            field=models.CharField(max_length=128, null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="group",
            field=models.CharField(max_length=128, null=True),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                condition=models.Q(("deleted", False), ("external_id__isnull", False)),
                fields=("app", "external_id"),
                name="one_table_for_an_external_id",
            ),
        ),
    ]
