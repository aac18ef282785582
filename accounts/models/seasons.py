"""Seasons and bonuses, which each change every bankroll of one tenant."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce

from accounts.models.apps import App
from accounts.models.players import Player

MAX_SEASON_NAME_LENGTH = 60


class Rollout(models.Model):
    """A change of all bankrolls in a tenant. A scheduled job makes it in batches, and stores its progress here."""

    app = models.ForeignKey(App, models.PROTECT, null=True, related_name="+")  # null for the public
    actor = models.ForeignKey(Player, models.PROTECT, null=True, db_index=False, related_name="+")  # null for an app
    started_at = models.DateTimeField()
    last_player = models.BigIntegerField(default=0)  # whoever has a higher id registered later, and is left alone
    players = models.PositiveIntegerField(default=0)  # how many there were at the start
    reached = models.BigIntegerField(default=0)  # the batches have come as far as the player with this id
    passed = models.PositiveIntegerField(default=0)  # how many players those batches held
    waiting = models.JSONField(default=list)  # the ids among them that were busy, and are tried again
    applied_at = models.DateTimeField(null=True)
    stopped_at = models.DateTimeField(null=True)  # a new season began before it had reached everyone

    class Meta:
        abstract = True


UNFINISHED = Q(applied_at__isnull=True, stopped_at__isnull=True)


class Season(Rollout):
    """A period with a leaderboard of its own, at whose start every bankroll is set to one amount."""

    name = models.CharField(max_length=MAX_SEASON_NAME_LENGTH)
    bankroll = models.PositiveBigIntegerField(null=True)  # in cents; null for an app with its own currency
    ended_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ("add", "view")
        constraints = [
            models.UniqueConstraint(Coalesce("app", 0), condition=Q(ended_at__isnull=True), name="one_running_season")
        ]
        indexes = [models.Index(fields=["id"], condition=UNFINISHED, name="seasons_unfinished")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def running(cls, app_id: int | None) -> Self | None:
        """Return an app's running season, or with None the public's. There is none until the first is started."""
        return cls.objects.filter(app=app_id, ended_at=None).defer("waiting").first()


class Bonus(Rollout):
    """One amount that is credited to every player of a tenant."""

    amount = models.PositiveBigIntegerField()  # in cents
    reason = models.CharField(max_length=200)

    class Meta:
        default_permissions = ("add", "view")
        verbose_name_plural = "bonuses"

    def __str__(self) -> str:
        return f"Bonus {self.pk}"
