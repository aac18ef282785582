from django.db import models
from django.db.models import Q
from django.utils import timezone


class InternalModel(models.Model):
    """The base of models that need none of Django's add, change, delete and view permissions."""

    class Meta:
        abstract = True
        default_permissions = ()

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class IdempotencyRecord(models.Model):
    """The first response to a request that carried an Idempotency-Key. See `core.idempotency`."""

    pk = models.CompositePrimaryKey("player_id", "key")
    player_id = models.BigIntegerField()
    key = models.CharField(max_length=255)  # a digest
    fingerprint = models.CharField(max_length=32)  # empty once its sender is deleted
    status = models.SmallIntegerField()
    body = models.TextField()  # see `response_compression`
    created_at = models.DateTimeField(db_index=True, null=True)  # null on a permanent key whose response has expired
    permanent = models.BooleanField(db_default=False)
    subject = models.CharField(max_length=64, null=True)  # the table or the player that the body shows
    version = models.BigIntegerField(null=True)  # of that table
    size = models.IntegerField(null=True)  # of a body that counts against its player's share, until it is dropped
    subtotal = models.IntegerField(null=True)  # on a few: the player's sizes since the last subtotal, this one included

    class Meta:
        indexes = [
            models.Index(fields=["player_id", "created_at"], condition=Q(size__isnull=False), name="answers_kept"),
            models.Index(
                fields=["player_id", "created_at"], condition=Q(subtotal__isnull=False), name="answers_summed"
            ),
            models.Index(fields=["subject", "version"], condition=Q(subject__isnull=False), name="answers_about"),
        ]

    def __str__(self) -> str:
        return f"{self.player_id}: {self.key}"


class LogMention(InternalModel):
    """An entry of the admin's log that must be rewritten when a player is deleted."""

    class Kind(models.TextChoices):
        DEED = "deed"  # the action's text has their username, at the place that `template` marks
        RENAME = "rename"  # it quotes their display names
        TABLE = "table"  # it is about a practice table of theirs that no longer exists

    entry = models.ForeignKey("admin.LogEntry", models.CASCADE, related_name="+")
    player_id = models.BigIntegerField(db_index=True)
    kind = models.CharField(max_length=6, choices=Kind)
    template = models.TextField(blank=True)


class ReasonWord(InternalModel):
    """An index of the reasons in the admin's log, which are free text and may name anyone."""

    entry = models.ForeignKey("admin.LogEntry", models.CASCADE, related_name="+")
    word = models.TextField(db_index=True)


class SetupStep(models.Model):
    """A step of the first start that has been done, and must not be done again."""

    name = models.CharField(primary_key=True, max_length=100)

    def __str__(self) -> str:
        return self.name


class Installation(InternalModel):
    """The single row that identifies this database and its secret key. See `db.identity` and `db.secret_key`."""

    id = models.SmallIntegerField(primary_key=True)
    identity = models.TextField(default="")  # of the file or the server, as the last start found it
    folder_ctime = models.DateTimeField(null=True)  # of Postgres's data folder, if the role may read it
    seed_epoch = models.TextField(default="")  # empty until the identity first changes
    key_digest = models.TextField(default="")


class RateCounter(models.Model):
    """How much of a limit has been taken in one minute since the epoch."""

    pk = models.CompositePrimaryKey("key", "minute")
    key = models.TextField()
    minute = models.IntegerField()
    used = models.IntegerField()

    def __str__(self) -> str:
        return self.key


class Heartbeat(models.Model):
    """The single row that workers update to show that they can take moves. See `core.uptime`."""

    id = models.SmallIntegerField(primary_key=True)
    beat_at = models.BigIntegerField(default=0)
    counted_until = models.BigIntegerField(default=0)

    class Meta:
        db_table = "core_pulse"

    def __str__(self) -> str:
        return "Heartbeat"


class Outage(models.Model):
    """A time in which one table, or with an empty id every table, could take no moves."""

    pk = models.CompositePrimaryKey("table_id", "began")
    table_id = models.CharField(max_length=64)
    began = models.BigIntegerField()
    ended = models.BigIntegerField()
    noted_at = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Outage of {self.table_id or 'every table'}"


class JobRun(InternalModel):
    """When a scheduled job last ran without an error, on any node."""

    name = models.CharField(primary_key=True, max_length=64)
    succeeded_at = models.DateTimeField()


class AuditVerdict(models.Model):
    """What the latest audit found. With no faults, the ledger and the tables were consistent."""

    started_at = models.DateTimeField()
    faults = models.JSONField()

    def __str__(self) -> str:
        return f"Audit of {self.started_at:%Y-%m-%d %H:%M}"


class Service(models.Model):
    """What the operator says to everyone, in one row: the site's name, logo and links, a notice, and maintenance."""

    ONLY_ID = 1
    DEFAULT_NAME = "Blackjack"

    id = models.SmallIntegerField(primary_key=True, default=ONLY_ID, editable=False)
    name = models.CharField(max_length=40, default=DEFAULT_NAME)
    logo = models.CharField(max_length=500, blank=True)
    links = models.JSONField(default=list, blank=True)  # each is {"name": …, "url": …}
    notice = models.CharField(max_length=300, blank=True)
    notice_until = models.DateTimeField(null=True, blank=True)
    maintenance = models.BooleanField(default=False)
    # Of the latest maintenance, in milliseconds on the database's clock.
    maintenance_began = models.BigIntegerField(db_default=0, default=0, editable=False)
    maintenance_ended = models.BigIntegerField(default=0, editable=False)

    class Meta:
        default_permissions = ("change", "view")
        verbose_name = verbose_name_plural = "notice, maintenance and name"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_service")]

    def __str__(self) -> str:
        return "Service"

    @classmethod
    def current(cls) -> "Service":
        """Return the row, or the defaults if nobody has changed anything yet."""
        return cls.objects.filter(pk=cls.ONLY_ID).first() or cls()

    @property
    def has_notice(self) -> bool:
        return bool(self.notice) and (self.notice_until is None or self.notice_until > timezone.now())


class CacheEntry(InternalModel):
    """The table of Django's database cache. As a model, it is made by a migration and known to backups."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
