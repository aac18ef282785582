from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0010_sign_in"),
    ]

    operations = [
        migrations.AddField(
            model_name="service",
            name="maintenance_began",
            field=models.BigIntegerField(db_default=0, default=0, editable=False),
        ),
    ]
