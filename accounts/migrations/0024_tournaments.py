from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0023_sign_in"),
    ]

    operations = [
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
                    ("tournament", "Tournament"),
                    ("void", "Void"),
                ],
                max_length=16,
            ),
        ),
    ]
