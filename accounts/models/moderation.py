"""What moderation stores about a player: their ban, and the usernames that they had."""

from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models.players import MAX_USERNAME_LENGTH, Player
from blackjack_api.core.models import InternalModel


class Ban(InternalModel):
    """What a disabled player is told. Each new or changed ban is a new row, so its id tells an old form from a new one.

    `Player.is_active` is what keeps them out. One who was disabled by an earlier release has no row.
    """

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    message = models.TextField(blank=True)  # for the player; the private reason is only in the log
    until = models.DateTimeField(null=True, db_index=True)  # null until staff lift it


class FormerName(InternalModel):
    """A username that staff took from a player. Old rounds still have it, so nobody else can until they are deleted."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_names")
    username = models.CharField(max_length=MAX_USERNAME_LENGTH)
    until = models.DateTimeField(default=timezone.now)

    class Meta(InternalModel.Meta):
        indexes = [models.Index(Lower("username"), name="former_names_in_any_case")]
