from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_policy_and_bots"),
    ]

    operations = [
        migrations.AddField(
            model_name="token",
            name="sign_up_digest",
            field=models.CharField(max_length=64, null=True),
        ),
    ]
