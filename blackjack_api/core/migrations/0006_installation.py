from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0005_subtotals_of_answers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.SmallIntegerField(primary_key=True, serialize=False)),
                ("identity", models.TextField(default="")),
                ("folder_ctime", models.DateTimeField(null=True)),
                ("seed_epoch", models.TextField(default="")),
                ("key_digest", models.TextField(default="")),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
