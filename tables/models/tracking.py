"""Running statistics, so that a player's history need not be read to be summed. Practice play is left out.

Instants are milliseconds. Amounts are cents, and floats where they come from the odds and are summed before rounding.
"""

from django.conf import settings
from django.db import models
from django.db.models import Q

from tables.models.play import Table

QUARTER_HOUR = 15 * 60_000  # midnight in every time zone falls on a quarter hour
DAY = 24 * 3_600_000
ALL_TIME = 0


class _OfPlayerAtTable(models.Model):
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    # No constraint, since checking it would slow moves. A table with hands played for bankrolls is never deleted.
    table = models.ForeignKey(Table, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)

    class Meta:
        abstract = True
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of player {self.player_id} at {self.table_id}"


class _Skill(_OfPlayerAtTable):
    graded_hands = models.BigIntegerField(db_default=0)
    graded_net = models.BigIntegerField(db_default=0)
    decisions = models.BigIntegerField(db_default=0)
    mistakes = models.BigIntegerField(db_default=0)
    expected_net = models.FloatField(db_default=0)
    mistakes_cost = models.FloatField(db_default=0)

    class Meta(_OfPlayerAtTable.Meta):
        abstract = True


class PeriodStatistics(_Skill):
    """A player's hands that were dealt in one span of time."""

    span = models.IntegerField()  # its length: QUARTER_HOUR, DAY, or ALL_TIME, which has only skill
    start = models.BigIntegerField()
    late = models.BooleanField()  # the grader writes separate rows, so that a move never waits for its locks
    hands = models.BigIntegerField(db_default=0)
    won = models.BigIntegerField(db_default=0)
    lost = models.BigIntegerField(db_default=0)
    pushed = models.BigIntegerField(db_default=0)
    blackjacks = models.BigIntegerField(db_default=0)
    wagered = models.BigIntegerField(db_default=0)
    net = models.BigIntegerField(db_default=0)

    class Meta(_Skill.Meta):
        db_table = "tables_sums"
        constraints = [models.UniqueConstraint(fields=["player", "span", "start", "table", "late"], name="sums_key")]
        indexes = [
            models.Index(fields=["start"], condition=Q(span=DAY), name="sums_of_day"),
            models.Index(fields=["table"], condition=Q(span=ALL_TIME), name="sums_of_table"),
        ]


class Grade(_Skill):
    """One player's skill in one round, for the edges of a period that no whole `PeriodStatistics` span covers."""

    round = models.IntegerField()
    dealt_at = models.BigIntegerField()

    class Meta(_Skill.Meta):
        constraints = [models.UniqueConstraint(fields=["player", "dealt_at", "table", "round"], name="grade_key")]


class DecisionStatistics(models.Model):
    """How a player decides in one cell of the strategy chart."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="habits", db_index=False)
    kind = models.CharField(max_length=9)
    row = models.CharField(max_length=2)
    up_card = models.CharField(max_length=1)
    played = models.CharField(max_length=12)
    best = models.CharField(max_length=12)
    times = models.BigIntegerField()
    cost = models.FloatField()

    class Meta:
        db_table = "tables_habit"
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["player", "kind", "row", "up_card", "played", "best"], name="habit_key")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.row} against {self.up_card}: {self.played}"


class Visit(_OfPlayerAtTable):
    """A player's time from sitting down to leaving; or at their own table, a run of rounds without a long pause."""

    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    bought_in = models.BigIntegerField()
    cashed_out = models.BigIntegerField()
    hands = models.BigIntegerField()
    wagered = models.BigIntegerField()
    net = models.BigIntegerField()

    class Meta(_OfPlayerAtTable.Meta):
        constraints = [models.UniqueConstraint(fields=["player", "table", "started_at"], name="visit_key")]
        indexes = [models.Index(fields=["player", "started_at", "id"], name="visits_of_player")]


class Backfill(models.Model):
    """The range of transfer ids in which an earlier release's buy-ins still lack a `Visit`."""

    after = models.BigIntegerField()
    through = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Transfers {self.after + 1} to {self.through}"
