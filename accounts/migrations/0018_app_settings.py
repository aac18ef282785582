from typing import Any

import django.core.validators
from django.db import migrations, models


def keep_what_users_may_do(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "App").objects.update(users_may=["refill", "rename", "open_tables", "pick_game"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0017_facts_for_erasure"),
    ]

    operations = [
        migrations.AddField(
            model_name="app",
            name="currency",
            field=models.CharField(
                choices=[("chips", "Our chips"), ("own", "Its own, kept in its database")],
                db_default="chips",
                default="chips",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="app",
            name="origins",
            field=models.JSONField(blank=True, default=list, help_text="The web origins that may call the API for it."),
        ),
        migrations.AddField(
            model_name="app",
            name="turn_seconds",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Time for each decision at @me. Empty for an hour.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(3600),
                ],
            ),
        ),
        migrations.AddField(
            model_name="app",
            name="users_may",
            field=models.JSONField(blank=True, default=list, help_text="What a minted token may do besides play."),
        ),
        migrations.AddField(
            model_name="app",
            name="whole_amounts",
            field=models.BooleanField(db_default=False, default=False, help_text="No amount has cents."),
        ),
        migrations.AddField(
            model_name="feed",
            name="read_through",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="token",
            name="link_digest",
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.AlterField(
            model_name="transfer",
            name="kind",
            field=models.CharField(
                choices=[
                    ("grant", "Grant"),
                    ("refill", "Refill"),
                    ("adjustment", "Adjustment"),
                    ("transfer", "Transfer"),
                    ("pay_in", "Pay In"),
                    ("payout", "Payout"),
                    ("buy_in", "Buy In"),
                    ("top_up", "Top Up"),
                    ("cash_out", "Cash Out"),
                    ("hand", "Hand"),
                    ("insurance", "Insurance"),
                    ("side_bet", "Side Bet"),
                    ("void", "Void"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="transfer",
            name="reference",
            field=models.CharField(
                help_text="Names what it pays for, which is paid only once.", max_length=140, null=True
            ),
        ),
        migrations.AddIndex(
            model_name="token",
            index=models.Index(
                condition=models.Q(("link_digest__isnull", False)), fields=["link_digest"], name="tokens_by_link"
            ),
        ),
        migrations.RunPython(keep_what_users_may_do, migrations.RunPython.noop),
    ]
