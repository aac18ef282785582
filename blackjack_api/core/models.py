from django.db import models


class IdempotencyRecord(models.Model):
    """The first answer to a request that carried an Idempotency-Key."""

    pk = models.CompositePrimaryKey("player_id", "key")
    player_id = models.BigIntegerField()
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=32)
    status = models.SmallIntegerField()
    body = models.TextField()
    created_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.player_id}: {self.key}"


class SetupStep(models.Model):
    """A step of the first start that has been done, and must not be done again."""

    name = models.CharField(primary_key=True, max_length=100)

    def __str__(self) -> str:
        return self.name


class RateCounter(models.Model):
    """How much of a limit has been taken in one minute since the epoch."""

    pk = models.CompositePrimaryKey("key", "minute")
    key = models.TextField()
    minute = models.IntegerField()
    used = models.IntegerField()

    def __str__(self) -> str:
        return self.key


class AuditVerdict(models.Model):
    """What the latest audit found. With no faults, the books were sound."""

    started_at = models.DateTimeField()
    faults = models.JSONField()

    def __str__(self) -> str:
        return f"Audit of {self.started_at:%Y-%m-%d %H:%M}"
