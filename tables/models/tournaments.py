"""Tournaments and their entrants. Amounts and chips are cents."""

from typing import get_args

from django.conf import settings
from django.db import models
from django.db.models import Q

from blackjack_api.values.events import TournamentFormat
from blackjack_api.values.ids import MAX_ID_LENGTH
from blackjack_api.values.tournaments import EntrantStatus, Repeat, TournamentStatus
from tables.models.play import MAX_NAME_LENGTH, Table

UNSETTLED = Q(settled=False)
RACE_UNDER_WAY = Q(status="running", format="race", ended_at=None)
# The order of entrants. The player only keeps ties in one order; SQLite could not seek a page by the row's own id.
BEST_FIRST = ("-stage", "-chips", "-lasted", "-player_id")


def _choices(literal: object) -> list[tuple[str, str]]:
    return [(each, each) for each in get_args(literal)]


class Tournament(models.Model):
    id = models.SlugField(primary_key=True, max_length=MAX_ID_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    app = models.ForeignKey("accounts.App", models.PROTECT, null=True, db_index=False, related_name="tournaments")
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="hosted_tournaments")
    by_player = models.BooleanField(default=False)  # neither staff nor an app made it, so the cap on winnings applies
    invite = models.CharField(max_length=32, blank=True)  # empty unless it is private
    created_at = models.DateTimeField()

    format = models.CharField(max_length=8, choices=_choices(TournamentFormat))
    like = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # the table whose game was copied
    variant = models.CharField(max_length=32)
    rules = models.JSONField()  # of each of its tables. They hold its seats, limits and clock
    entry_fee = models.BigIntegerField(default=0)
    added = models.BigIntegerField(default=0)
    prizes = models.JSONField()  # percentages of the pool, by rank
    chips = models.BigIntegerField()
    hands = models.IntegerField()
    advance = models.IntegerField()  # 0 for a race
    players = models.IntegerField(null=True)  # it starts when so many have entered
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)

    # A series keeps the times of its first tournament, since maintenance moves each one's own.
    repeat = models.CharField(max_length=6, null=True, choices=_choices(Repeat))
    tz = models.CharField(max_length=64, null=True)
    series = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # the id of that first one
    series_starts_at = models.DateTimeField(null=True)
    series_ends_at = models.DateTimeField(null=True)
    next_opens_at = models.DateTimeField(null=True)  # null once the next one is open, or the series has been ended

    status = models.CharField(max_length=9, default="open", choices=_choices(TournamentStatus))
    stage = models.IntegerField(default=0)
    stage_tables = models.IntegerField(default=0)
    entrants = models.IntegerField(default=0)
    top_gain = models.BigIntegerField(default=0)  # of a player's: the largest possible prize less the fee
    started_at = models.DateTimeField(null=True)
    # Once it has ended, a job stops its tables and pays the prizes or gives back the fees. Then it is settled.
    ended_at = models.DateTimeField(null=True)
    settled = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["app", "created_at", "id"], name="tournaments_of_tenant"),
            models.Index(fields=["app", "created_at", "id"], condition=UNSETTLED, name="tournaments_unsettled"),
            models.Index(fields=["ends_at"], condition=RACE_UNDER_WAY, name="races_under_way"),
            models.Index(fields=["next_opens_at"], condition=Q(next_opens_at__isnull=False), name="series_due"),
            models.Index(fields=["series"], condition=Q(series__isnull=False), name="tournaments_of_series"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def pool(self) -> int:
        return self.entrants * self.entry_fee + self.added


class Entrant(models.Model):
    """A player's place in a tournament. While they play, their table writes `status`, `chips`, `hands` and `left`."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="entries")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tournament_entries")
    status = models.CharField(max_length=7, default="waiting", choices=_choices(EntrantStatus))
    stage = models.IntegerField(default=0)  # the highest that they have reached
    table_number = models.BigIntegerField(default=0)  # in that stage's draw
    table = models.ForeignKey(Table, models.PROTECT, null=True, db_index=False, related_name="+")
    chips = models.BigIntegerField()
    hands = models.IntegerField(default=0)  # played in that stage
    lasted = models.IntegerField(default=0)  # the same in a knockout, where it breaks ties; 0 in a race
    left = models.BooleanField(default=False)
    # Null until the tournament has been played out. A `place` is unique, while those who tie share a `rank`.
    place = models.IntegerField(null=True)
    rank = models.IntegerField(null=True)
    prize = models.BigIntegerField(null=True)
    settled = models.BooleanField(default=False)  # the prize has been paid, or the fee given back

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="entered_once")]
        indexes = [
            models.Index(fields=["tournament", "stage", "chips", "lasted", "player"], name="standings"),
            models.Index(fields=["tournament", "status", "table_number"], name="entrants_by_status"),
        ]

    def __str__(self) -> str:
        return f"Player {self.player_id} in {self.tournament_id}"

    @property
    def score(self) -> tuple[int, int, int]:
        return self.stage, self.chips, self.lasted
