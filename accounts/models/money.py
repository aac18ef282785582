"""The ledger's accounts and transfers."""

from django.db import models
from django.db.models import F, Q

from accounts.models.players import Player


class Account(models.Model):
    """A balance in the ledger. `accounts.ledger.services.transactions` builds the keys."""

    key = models.CharField(primary_key=True, max_length=100)
    player = models.OneToOneField(Player, models.PROTECT, null=True, related_name="bankroll")  # on bankrolls only
    balance = models.BigIntegerField(default=0)
    season = models.BigIntegerField(null=True, editable=False)  # the id of the last season that set this bankroll

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(player=None) | Q(balance__gte=0), name="bankroll_not_negative")
        ]

    def __str__(self) -> str:
        return self.key


class Transfer(models.Model):
    """A movement of cents from one account to another.

    Triggers in the database refuse to delete one, or to change it in any way but by emptying its reason.
    """

    class Kind(models.TextChoices):
        GRANT = "grant"
        REFILL = "refill"
        ADJUSTMENT = "adjustment"
        TRANSFER = "transfer"  # between two users of an app
        PAY_IN = "pay_in"  # this and the next are for an app with its own currency
        PAYOUT = "payout"
        BUY_IN = "buy_in"
        TOP_UP = "top_up"
        CASH_OUT = "cash_out"
        HAND = "hand"
        INSURANCE = "insurance"
        SIDE_BET = "side_bet"
        TOURNAMENT = "tournament"  # a prize less the fee
        VOID = "void"

    at = models.DateTimeField()
    kind = models.CharField(max_length=16, choices=Kind)
    source = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    amount = models.BigIntegerField()
    # Set where one side is a bankroll: whose it is, and what it held afterwards.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="transfers", db_index=False)
    balance = models.BigIntegerField(null=True)
    table = models.CharField(max_length=64, null=True)
    reference = models.CharField(
        max_length=140, null=True, help_text="Names what it pays for, which is paid only once."
    )
    reason = models.CharField(max_length=200, blank=True)
    actor = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="transfer_is_positive"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="transfer_has_two_sides"),
            models.UniqueConstraint(fields=["reference"], condition=Q(reference__isnull=False), name="paid_once"),
        ]
        indexes = [
            models.Index(fields=["player", "id"], condition=Q(player__isnull=False), name="ledger_of_player"),
            models.Index(fields=["player", "at", "id"], condition=Q(player__isnull=False), name="ledger_by_time"),
            models.Index(
                fields=["player", "table", "at", "id"], condition=Q(player__isnull=False), name="ledger_by_table"
            ),
        ]

    def __str__(self) -> str:
        return f"Transfer {self.pk}"
