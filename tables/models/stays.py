"""Records where each player's name is stored, so that deleting a player need not scan everyone's history."""

from django.conf import settings
from django.db import models

from tables.models.play import Table


class Stay(models.Model):
    """The events and rounds of a table during which a player sat there or stood in its queue.

    A solo or a hot-seat table has none, since all of it is its owner's.
    """

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    # No constraint, so that the backfill cannot fail on a practice table that is being cleared away.
    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_constraint=False)
    first_event = models.BigIntegerField()
    first_round = models.IntegerField()
    # Null while they are there.
    last_event = models.BigIntegerField(null=True)
    last_round = models.IntegerField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["player", "last_event"], name="stays_of_player")]

    def __str__(self) -> str:
        return f"Player {self.player_id} at {self.table_id} from event {self.first_event}"


class StayBackfill(models.Model):
    """The progress of creating stays for records from an earlier release. Its one row goes when that is done."""

    source = models.SmallIntegerField(default=0)
    place = models.JSONField(null=True)
    batches = models.IntegerField(default=0)  # done so far; of two workers that read the same one, only one counts it

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Stays after {self.batches} batches"
