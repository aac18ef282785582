from django.db import models
from django.db.models import Q


class IdempotencyRecord(models.Model):
    """The first answer to a request that carried an Idempotency-Key."""

    pk = models.CompositePrimaryKey("player_id", "key")
    player_id = models.BigIntegerField()
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=32)
    status = models.SmallIntegerField()
    body = models.TextField()  # see `packed_answers`
    created_at = models.DateTimeField(db_index=True)
    size = models.IntegerField(null=True)  # of a body that counts against its player's share, until it is dropped
    subtotal = models.IntegerField(null=True)  # on a few: the player's sizes since the last subtotal, this one included

    class Meta:
        indexes = [
            models.Index(fields=["player_id", "created_at"], condition=Q(size__isnull=False), name="answers_kept"),
            models.Index(
                fields=["player_id", "created_at"], condition=Q(subtotal__isnull=False), name="answers_summed"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player_id}: {self.key}"


class SetupStep(models.Model):
    """A step of the first start that has been done, and must not be done again."""

    name = models.CharField(primary_key=True, max_length=100)

    def __str__(self) -> str:
        return self.name


class Installation(models.Model):
    """The one row that says what this database belongs with. `identity` and `secret_key` explain it."""

    id = models.SmallIntegerField(primary_key=True)
    identity = models.TextField(default="")  # of the file or the server, as the last start found it
    folder_ctime = models.DateTimeField(null=True)  # of Postgres's data folder, if the role may read it
    seed_epoch = models.TextField(default="")  # empty until the identity first changes
    key_digest = models.TextField(default="")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "Installation"


class RateCounter(models.Model):
    """How much of a limit has been taken in one minute since the epoch."""

    pk = models.CompositePrimaryKey("key", "minute")
    key = models.TextField()
    minute = models.IntegerField()
    used = models.IntegerField()

    def __str__(self) -> str:
        return self.key


class Pulse(models.Model):
    """The one row in which workers show that they take moves. `uptime` explains it."""

    id = models.SmallIntegerField(primary_key=True)
    beat_at = models.BigIntegerField(default=0)
    counted_until = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return "Pulse"


class Outage(models.Model):
    """A time in which one table, or with an empty id every table, could take no moves."""

    pk = models.CompositePrimaryKey("table_id", "began")
    table_id = models.CharField(max_length=64)
    began = models.BigIntegerField()
    ended = models.BigIntegerField()
    noted_at = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Outage of {self.table_id or 'every table'}"


class AuditVerdict(models.Model):
    """What the latest audit found. With no faults, the books were sound."""

    started_at = models.DateTimeField()
    faults = models.JSONField()

    def __str__(self) -> str:
        return f"Audit of {self.started_at:%Y-%m-%d %H:%M}"
