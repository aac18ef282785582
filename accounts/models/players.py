"""Players, how they sign in, and the policy for them."""

import re
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import PermissionsMixin
from django.contrib.auth.password_validation import validate_password
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models.apps import App
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.models import InternalModel
from blackjack_api.values.errors import InvalidValue
from blackjack_api.values.ids import MAX_EXTERNAL_ID_LENGTH, MAX_ID_LENGTH
from blackjack_api.values.names import MAX_DISPLAY_NAME_LENGTH, apart_from_staff, shown_name

DEFAULT_TABLE = "classic"
MAX_GROUP_LENGTH = 128
MAX_USERNAME_LENGTH = 32
MAX_PASSWORD_LENGTH = 128
USERNAME_PATTERN = "[A-Za-z0-9_][A-Za-z0-9_.-]*"
USERNAME_HELP = f"Use up to {MAX_USERNAME_LENGTH} ASCII letters, digits and underscores; after the first also . and -"
OFF_THE_PUBLIC_BOARD = Q(is_bot=True) | Q(is_active=False) | Q(app__isnull=False) | Q(is_staff=True)


class PlayerManager(BaseUserManager["Player"]):
    def named(self, username: str) -> models.QuerySet["Player"]:
        return self.alias(lowered=Lower("username")).filter(lowered=username.strip().lower())

    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.named(username or "").get()

    def create_superuser(self, username: str, password: str | None = None) -> "Player":
        if password is not None:  # Django's createsuperuser checks none that comes from the environment
            validate_password(password, self.model(username=username))
        return self.create(username=username, password=make_password(password), is_staff=True, is_superuser=True)


class Player(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(
        max_length=MAX_USERNAME_LENGTH,
        unique=True,
        validators=[RegexValidator(rf"\A{USERNAME_PATTERN}\Z", USERNAME_HELP)],
    )
    is_active = models.BooleanField("enabled", default=True)
    is_staff = models.BooleanField("staff", default=False, help_text="May sign in to the admin.")
    is_bot = models.BooleanField("bot", default=False, help_text="Bots stay off the leaderboard.")
    joined_at = models.DateTimeField(default=timezone.now)
    sessions_ended_at = models.DateTimeField(null=True, editable=False)
    display_name = models.CharField(
        max_length=MAX_DISPLAY_NAME_LENGTH, blank=True, default="", db_default="", help_text="Empty for the username."
    )
    app = models.ForeignKey(App, models.PROTECT, null=True, editable=False, db_index=False, related_name="players")
    external_id = models.CharField(max_length=MAX_EXTERNAL_ID_LENGTH, null=True, editable=False)  # null once deleted
    has_limits = models.BooleanField(default=False, db_default=False, editable=False)  # if false, bets skip a query
    deleted_at = models.DateTimeField(null=True, editable=False)
    display_name_locked = models.BooleanField(default=False, db_default=False, editable=False)  # only staff change it

    objects: ClassVar[PlayerManager] = PlayerManager()

    awaits_season = False  # authentication sets it if a new season has yet to set the bankroll

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case"),
            models.UniqueConstraint(
                fields=["app", "external_id"], condition=Q(external_id__isnull=False), name="one_player_for_a_user"
            ),
        ]
        indexes = [
            models.Index(fields=["app", "id"], condition=Q(app__isnull=False), name="players_of_app"),
            models.Index(fields=["id"], condition=OFF_THE_PUBLIC_BOARD, name="players_off_the_public_board"),
            models.Index(fields=["id"], condition=Q(is_staff=True), name="players_on_staff"),
            models.Index(Lower("display_name"), name="players_by_display_name"),
        ]
        permissions = [
            ("adjust_bankroll", "Can credit or debit a bankroll"),
            ("moderate_player", "Can ban, rename and write notes on a player"),
        ]

    def save(self, **options: Any) -> None:
        """Save, or raise if the player is deleted, so that a request which began earlier cannot undo the deletion."""
        with write_transaction():
            if not self._state.adding:
                lock_player(self.pk)
            super().save(**options)

    @property
    def shown_name(self) -> str:
        name = shown_name(self.username, self.display_name)
        marked = apart_from_staff(name)
        return name if marked == name or self.is_staff else marked  # in this order, since `is_staff` may be deferred

    def get_session_auth_hash(self) -> str:
        """Return the hash that keeps sessions valid. It changes with the password and with `sessions_ended_at`."""
        ended = str(self.sessions_ended_at.timestamp()) if self.sessions_ended_at else ""
        return super().get_session_auth_hash() + ended


class GroupMember(InternalModel):
    """A player's place in one of their app's groups, such as a chat room."""

    player = models.ForeignKey(Player, models.CASCADE, db_index=False, related_name="app_groups")
    name = models.CharField(max_length=MAX_GROUP_LENGTH)

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["player", "name"], name="in_a_group_once")]
        indexes = [models.Index(fields=["name", "player"], name="members_of_group")]

    def __str__(self) -> str:
        return self.name


class Limits(InternalModel):
    """The limits that a player has set on their own play. Amounts are cents, and instants milliseconds."""

    AMOUNTS = ("loss_per_day", "loss_per_week", "max_bet")

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="limits")
    loss_per_day = models.BigIntegerField(null=True)
    loss_per_week = models.BigIntegerField(null=True)
    max_bet = models.BigIntegerField(null=True)
    break_until = models.BigIntegerField(null=True)
    pending = models.JSONField(default=dict)  # by field name: a looser value, and when it takes effect


class Erasure(InternalModel):
    """The progress of erasing a deleted player's names from the stored records."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    names = models.JSONField()  # their username, display name and external id, and then any former usernames
    step = models.SmallIntegerField(default=0)
    place = models.JSONField(null=True)
    due_at = models.BigIntegerField(db_default=0, db_index=True)  # when its next step runs, in milliseconds


class Policy(models.Model):
    """The operator's settings, in one row. Amounts are cents."""

    ONLY_ID = 1
    CAP_WITHOUT_GRANT = 1000_00

    id = models.SmallIntegerField(primary_key=True, default=ONLY_ID, editable=False)
    starting_bankroll = models.PositiveBigIntegerField(default=1000_00, help_text="What a new player is granted.")
    refill_enabled = models.BooleanField(default=True, help_text="A player who is broke may refill once a day (UTC).")
    refill_below = models.PositiveBigIntegerField(
        default=10_00, help_text="A refill is for those whose bankroll and chips in play come to less than this."
    )
    refill_to = models.PositiveBigIntegerField(default=100_00, help_text="What they come to after a refill.")
    open_registration = models.BooleanField(default=True, help_text="Anyone may register as a player.")
    staff_need_second_factor = models.BooleanField(
        "staff need a second factor",
        default=False,
        db_default=False,
        help_text="Staff without one must set it up. Their sessions and tokens that never passed one stop working.",
    )
    most_won_from_players = models.PositiveBigIntegerField(
        null=True,
        blank=True,
        help_text=(
            "Who has won this from other players in a day (UTC) plays no more Pontoon that day."
            " Empty for their starting bankroll, or 1000.00 if that is 0."
        ),
    )
    usual_table = models.SlugField(
        max_length=MAX_ID_LENGTH,
        default=DEFAULT_TABLE,
        db_default=DEFAULT_TABLE,
        db_index=False,
        help_text="The id of the table whose game is played alone and in private, unless a player picks another.",
    )

    class Meta:
        verbose_name_plural = "policy"
        constraints = [
            models.CheckConstraint(condition=Q(id=1), name="one_policy"),
            models.CheckConstraint(
                condition=Q(refill_to__gte=F("refill_below")),
                name="refill_adds_money",
                violation_error_message="“Refill to” must be at least “Refill below”.",
            ),
        ]

    def __str__(self) -> str:
        return "Policy"

    @property
    def daily_cap(self) -> int:
        """The daily cap on winnings from other players. By default, throwaway accounts can pass on one grant."""
        if self.most_won_from_players is not None:
            return self.most_won_from_players
        return self.starting_bankroll or self.CAP_WITHOUT_GRANT

    @classmethod
    def current(cls) -> "Policy":
        """Return the stored settings, or the defaults until some are saved."""
        return cls.objects.first() or cls()

    @classmethod
    def in_app(cls, app: App | None) -> "Policy":
        """Return the policy with an app's own settings laid over it. Do not save the result."""
        policy = cls.current()
        for name in ("starting_bankroll", "refill_enabled", "refill_below", "refill_to") if app else ():
            if (own := getattr(app, name)) is not None:
                setattr(policy, name, own)
        if app and app.currency == App.Currency.OWN:
            policy.starting_bankroll, policy.refill_enabled = 0, False
        for name in ("starting_bankroll", "refill_to") if app and app.whole_amounts else ():
            setattr(policy, name, getattr(policy, name) // 100 * 100)
        policy.refill_below = min(policy.refill_below, policy.refill_to)
        return policy


class Token(models.Model):
    """A player's bearer token. Only its hash is stored, so a copy of the database signs nobody in."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The token's first characters, to tell it by.")
    created_at = models.DateTimeField(default=timezone.now)
    sign_up_digest = models.CharField(max_length=64, null=True)  # on a player's first token; see `sign_up`
    expires_at = models.BigIntegerField(null=True)  # in milliseconds; only an app's and those of links expire
    passed_second_factor = models.BooleanField(default=False, db_default=False)  # whoever asked for it gave one
    link_digest = models.CharField(max_length=64, null=True)  # of its sign-in link's secret, until that is spent

    class Meta:
        indexes = [
            models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="tokens_expiring"),
            models.Index(fields=["link_digest"], condition=Q(link_digest__isnull=False), name="tokens_by_link"),
        ]

    def __str__(self) -> str:
        return f"{self.prefix}…"


class SessionOwner(InternalModel):
    """Links a session to its player, which Django records only in the signed data. A higher id is a newer session."""

    # No constraint: a sign-out must not fail because the same session is being written.
    session = models.OneToOneField("sessions.Session", models.CASCADE, db_constraint=False, related_name="owner")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")


def parse_username(value: object) -> str:
    username = value.strip() if isinstance(value, str) else ""
    if len(username) > MAX_USERNAME_LENGTH or not re.fullmatch(USERNAME_PATTERN, username):
        raise InvalidValue("bad_username", message=USERNAME_HELP)
    return username
