"""A table's live state is one JSON column. The other rows are written from what happened, in the same transaction.

Every row's key starts with its table, so the foreign key needs no index of its own.
Only `Table.state`, `Shoe` and the secrets of events hold hidden cards.
"""

from typing import ClassVar, get_args

from django.conf import settings
from django.db import models
from django.db.models import Case, Q, When

from accounts.models import MAX_GROUP_LENGTH
from blackjack_api.values.ids import MAX_EXTERNAL_ID_LENGTH, MAX_ID_LENGTH
from tables.engine.policies import TablePolicies, policies_for
from tables.engine.records import EntryKind
from tables.models.expressions import JSONArrayLength
from tables.models.fields import PackedJSONField
from tables.models.policies import MIRRORS_PARENT, OF_TOURNAMENT, OPEN_BY_INVITE, PRACTICE

MAX_NAME_LENGTH = 60
TO_GRADE = Q(stage__lt=2, settled_at__isnull=False)


class PresentTables(models.Manager["Table"]):
    def get_queryset(self) -> models.QuerySet["Table"]:
        return super().get_queryset().filter(clearing=False)


def _counted_at_copies(count: Case | JSONArrayLength) -> models.GeneratedField:
    """Make a column that the database derives from the state of an overflow copy. It is null at other tables."""
    expression = Case(When(MIRRORS_PARENT, then=count))
    return models.GeneratedField(expression=expression, output_field=models.SmallIntegerField(), db_persist=True)


class Table(models.Model):
    id = models.SlugField(primary_key=True, max_length=MAX_ID_LENGTH)
    variant = models.CharField(max_length=32)
    # `practice`, `private`, `solo`, `original` and `tournament` store its kind. Ask `policies` or `models.policies`.
    practice = models.BooleanField(default=False)
    listed = models.BooleanField(db_default=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="practice_tables")
    app = models.ForeignKey("accounts.App", models.PROTECT, null=True, db_index=False, related_name="tables")
    tournament = models.ForeignKey("Tournament", models.PROTECT, null=True, db_index=False, related_name="tables")
    created_at = models.DateTimeField()
    state = models.JSONField()
    # Copied from the state, for use in queries.
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    status = models.CharField(max_length=8, choices=[(each, each) for each in ("open", "paused", "closed")])
    version = models.BigIntegerField(default=0)
    wake_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField()
    private = models.BooleanField(db_default=False)
    solo = models.BooleanField(db_default=False)
    deleted = models.BooleanField(db_default=False)
    drop_in = models.BooleanField(db_default=False)
    external_id = models.CharField(max_length=MAX_EXTERNAL_ID_LENGTH, null=True)  # its app's own name for it
    group = models.CharField(max_length=MAX_GROUP_LENGTH, null=True)  # if set, only this group of its app sees it
    original = models.CharField(max_length=MAX_ID_LENGTH, null=True)  # the id of its parent table, if that is fixed
    events_since = models.BigIntegerField(null=True, db_default=0)  # its oldest event's time, for pruning; null if none
    clearing = models.BooleanField(db_default=False)  # hidden, while its rows are deleted in batches
    players_seated = _counted_at_copies(JSONArrayLength("state__seats"))
    dealers_seated = _counted_at_copies(Case(When(state__dealer_seat__has_key="player", then=1), default=0))

    objects: ClassVar[PresentTables] = PresentTables()
    with_clearing: ClassVar[models.Manager["Table"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["app", "external_id"],
                condition=Q(external_id__isnull=False, deleted=False),
                name="one_table_for_an_external_id",
            )
        ]
        indexes = [
            models.Index(fields=["wake_at"], condition=Q(wake_at__isnull=False), name="tables_due"),
            models.Index(fields=["listed", "created_at", "id"], name="tables_listed"),
            models.Index(fields=["app", "listed", "created_at", "id"], name="tables_of_world"),
            # With these two, the lobby reads no more rows however many copies there are.
            models.Index(fields=["app", "listed", "original", "created_at", "id"], name="tables_by_parent"),
            models.Index(
                fields=["original", "listed", "status"],
                condition=Q(original__isnull=False),
                name="tables_following_by_status",
            ),
            # An overflow join finds the fullest copy with room in one of these.
            models.Index(
                fields=["original", "status", "-players_seated", "created_at"],
                condition=Q(players_seated__isnull=False),
                name="copies_by_players",
            ),
            models.Index(
                fields=["original", "status", "-dealers_seated", "created_at"],
                condition=Q(dealers_seated__isnull=False),
                name="copies_by_dealers",
            ),
            # The scheduled jobs use these, so that they read only the tables that need work.
            models.Index(fields=["events_since"], condition=Q(events_since__isnull=False), name="tables_with_events"),
            models.Index(fields=["changed_at"], condition=PRACTICE, name="tables_for_practice"),
            models.Index(fields=["tournament", "status"], condition=OF_TOURNAMENT, name="tables_of_tournament"),
            models.Index(fields=["changed_at"], condition=OPEN_BY_INVITE, name="tables_open_in_private"),
            models.Index(fields=["id"], condition=Q(clearing=True), name="tables_clearing"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def policies(self) -> TablePolicies:
        """Return the policies from the columns alone, which tell nothing of hot seats or an app's own currency."""
        kind = self.solo, self.private, self.practice, False, bool(self.original), bool(self.app_id), self.drop_in
        return policies_for(*kind, False, bool(self.tournament_id))


class Shoe(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    number = models.IntegerField()
    server_seed = models.CharField(max_length=64)
    commitment = models.CharField(max_length=64)
    # Null until it is shuffled.
    decks = models.SmallIntegerField(null=True)
    client_seed = models.TextField(null=True)
    cards = models.TextField(null=True)  # once it is retired, only those that were dealt
    deck_size = models.SmallIntegerField(null=True)  # null too if an earlier release shuffled it, which keeps all cards
    # Null until it is retired and its last round settled. From then on the seed is public.
    dealt = models.IntegerField(null=True)
    # Set where a restore retired it early, or gave it a new seed in place of those with these commitments.
    restored_at = models.DateTimeField(null=True)
    replaced_commitments = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="shoe_key")]

    def __str__(self) -> str:
        return f"{self.table_id} shoe {self.number}"


class Seat(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    number = models.SmallIntegerField(help_text="0 is the dealer's.")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="seats")
    name = models.CharField(max_length=32)
    stake = models.BigIntegerField()
    bet = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="seat_key"),
            models.CheckConstraint(condition=Q(stake__gte=0, bet__gte=0), name="stake_not_negative"),
        ]

    def __str__(self) -> str:
        return f"{self.table_id} seat {self.number}"


class Member(models.Model):
    """Someone who needs no invite to a private table."""

    pk = models.CompositePrimaryKey("table_id", "player_id")
    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.table_id} member {self.player_id}"


class Round(models.Model):
    # How much of it `PeriodStatistics` includes: nothing (an earlier release dealt it), its money, or its skill too.
    UNCOUNTED, UNGRADED, GRADED = range(3)

    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    number = models.IntegerField()
    variant = models.CharField(max_length=32, null=True)  # null means the table's variant
    rules = PackedJSONField()
    dealt_at = models.DateTimeField()
    # Null or empty until it is settled.
    settled_at = models.DateTimeField(null=True)
    void = models.BooleanField(default=False)
    dealer_cards = models.TextField(blank=True)
    log = PackedJSONField(null=True)  # a copy of its events, which outlives their pruning
    stage = models.SmallIntegerField(db_default=UNCOUNTED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="round_key")]
        indexes = [models.Index(fields=["id"], condition=TO_GRADE, name="rounds_to_grade")]

    def __str__(self) -> str:
        return f"{self.table_id} round {self.number}"


class Hand(models.Model):
    """A wager of any kind, a round as the dealer, or the result of a tournament."""

    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    round = models.IntegerField()
    seat = models.SmallIntegerField()
    kind = models.CharField(max_length=10, choices=[(each, each) for each in get_args(EntryKind)])
    index = models.SmallIntegerField()
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="hands", db_index=False)
    name = models.CharField(max_length=32)
    practice = models.BooleanField()
    dealt_at = models.DateTimeField()
    cards = models.TextField(blank=True, help_text="?? is a card that lies face down.")
    bet = models.BigIntegerField()
    status = models.CharField(max_length=11, blank=True)
    outcome = models.CharField(max_length=9, null=True)
    net = models.BigIntegerField(null=True)
    box = models.SmallIntegerField(db_default=0)
    free = models.BigIntegerField(db_default=0, help_text="The house's money on it.")
    side_bet = models.CharField(max_length=32, blank=True, db_default="")
    line = models.CharField(max_length=32, blank=True, db_default="", help_text="Of a side bet, or a hand's bonus.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "round", "seat", "kind", "index"], name="hand_key")]
        indexes = [
            models.Index(fields=["player", "practice", "dealt_at", "id"], name="hands_of_player"),
            models.Index(fields=["player", "table", "dealt_at", "id"], name="hands_by_table"),
        ]

    def __str__(self) -> str:
        return f"{self.table_id} round {self.round} seat {self.seat} {self.kind} {self.index}"


class Bet(models.Model):
    """Chips moved from a stake to a bet. `kind` is `opening` (side bets too), a move, or `returned` (negative)."""

    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    round = models.IntegerField()
    seat = models.SmallIntegerField()
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="bets", db_index=False)
    kind = models.CharField(max_length=32)
    amount = models.BigIntegerField()
    at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["table", "round"], name="bets_of_round"),
            models.Index(fields=["player", "at", "id"], name="bets_of_player"),
        ]

    def __str__(self) -> str:
        return f"{self.table_id} round {self.round} seat {self.seat} {self.kind}"


class Event(models.Model):
    pk = models.CompositePrimaryKey("table_id", "number")
    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    number = models.BigIntegerField()
    at = models.BigIntegerField()  # milliseconds since the epoch
    data = models.JSONField()  # what anyone may see
    secrets = models.JSONField(null=True)  # by player: the fields that they see differently
    offers = models.JSONField(null=True)  # on the last event of a change, by player: what they can do now
    # A player's own table has one row for each change: its last event, with the others here as in a round's log.
    earlier = PackedJSONField(null=True)
    earlier_count = models.SmallIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.table_id} event {self.number}"


class PlayerTally(models.Model):
    """A player's settled hands at one table, summed as they are paid so that statistics need not read them."""

    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tallies")
    hands = models.BigIntegerField()
    won = models.BigIntegerField()
    lost = models.BigIntegerField()
    pushed = models.BigIntegerField()
    blackjacks = models.BigIntegerField()
    wagered = models.BigIntegerField()
    net = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "player"], name="player_tally_key")]

    def __str__(self) -> str:
        return f"{self.table_id} player {self.player_id}"


class DayTally(models.Model):
    """A table's settled wagers of one kind, by the day (UTC) of their deal and the rules that they were dealt under."""

    table = models.ForeignKey(Table, models.CASCADE, db_index=False)
    day = models.DateField(db_index=True)
    wager = models.CharField(max_length=32, db_default="hand")  # or insurance, or a side bet's name
    terms = models.CharField(max_length=16, db_default="")  # a digest of those rules
    round = models.IntegerField(db_default=0)  # one of the summed rounds, which stores those rules in full
    hands = models.BigIntegerField()
    wagered = models.BigIntegerField()
    house_net = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "day", "wager", "terms"], name="day_tally_key")]

    def __str__(self) -> str:
        return f"{self.table_id} on {self.day}"
