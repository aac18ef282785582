"""Apps, their keys and their events."""

import base64
import re
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from blackjack_api.core.models import InternalModel
from blackjack_api.values.ids import MAX_ID_LENGTH

MAX_APP_NAME_LENGTH = 60
USER_RIGHTS = {  # what `App.users_may` can list
    "refill": "Take the daily refill",
    "rename": "Change their display name",
    "open_tables": "Open private and practice tables",
    "pick_game": "Pick the game of their own tables",
}
# The state of an event's webhook. One that was dismissed, or whose app had no address, counts as delivered.
UNDELIVERED = Q(due_at__isnull=False) | Q(failure__gt="")
DELIVERED = Q(due_at__isnull=True, failure="", number__isnull=False)


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def validate_webhook_url(url: str) -> None:
    """Check a webhook address. Django's validator would refuse a host without a dot, such as a container's name."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and re.fullmatch(r"[!-~]+", url):
            return
    raise ValidationError("Give an address that starts with http:// or https://, in ASCII and without spaces.")


def _amount(help_text: str) -> "models.PositiveBigIntegerField[int | None, int | None]":
    return models.PositiveBigIntegerField(null=True, blank=True, help_text=f"{help_text} Empty for the policy's.")


class App(models.Model):
    """A program with its own users. It is a tenant: its players, tables and chips are kept apart from all others."""

    class Currency(models.TextChoices):
        CHIPS = "chips", "Our chips"
        OWN = "own", "Its own, kept in its database"

    name = models.CharField(max_length=MAX_APP_NAME_LENGTH)
    is_active = models.BooleanField("enabled", default=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    webhook_url = models.CharField(
        "webhook address", max_length=500, blank=True, validators=[validate_webhook_url], help_text="Gets its events."
    )
    webhook_secret = models.CharField(max_length=64, default=new_webhook_secret, editable=False)
    # After a replacement, the old secret signs too for a while. This and the next two times are in milliseconds.
    old_webhook_secret = models.CharField(max_length=64, default="", db_default="", editable=False)
    old_webhook_secret_until = models.BigIntegerField(default=0, db_default=0, editable=False)
    webhook_paused_until = models.BigIntegerField(default=0, db_default=0, editable=False)  # the receiver is overloaded
    webhook_stopped_at = models.BigIntegerField(null=True, editable=False)  # the receiver answered 410 Gone
    currency = models.CharField(max_length=8, choices=Currency, default=Currency.CHIPS, db_default="chips")
    whole_amounts = models.BooleanField(default=False, db_default=False, help_text="No amount has cents.")
    users_may = models.JSONField(default=list, blank=True, help_text="What a minted token may do besides play.")
    origins = models.JSONField(default=list, blank=True, help_text="The web origins that may call the API for it.")
    turn_seconds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(3600)],
        help_text="Time for each decision at @me. Empty for an hour.",
    )
    starting_bankroll = _amount("What a new player is granted.")
    refill_enabled = models.BooleanField(null=True, blank=True, help_text="Unknown for the policy's.")
    refill_below = _amount("A refill is for those who have less than this.")
    refill_to = _amount("What they come to after a refill.")
    usual_table = models.SlugField(
        max_length=MAX_ID_LENGTH, blank=True, db_index=False, help_text="What @me is like. Empty for the policy's."
    )
    requests_per_minute = models.PositiveIntegerField(
        default=30_000, validators=[MinValueValidator(1)], help_text="Of the app and all its players together."
    )
    most_players = models.PositiveIntegerField(default=100_000)
    # Those who are not deleted. It changes under this row's lock, so that a new user need not count all the others.
    player_count = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    most_tables = models.PositiveIntegerField(default=1000, help_text="Of its own, not counting its players'.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="app_name_unique", violation_error_message="There is already an app of this name."
            )
        ]

    def __str__(self) -> str:
        return self.name


class AppKey(InternalModel):
    """An app's API key, stored as a hash. An app may have several, so that one can be replaced without a gap."""

    app = models.ForeignKey(App, models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The key's first characters, to tell it by.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class AppEvent(InternalModel):
    """An event for an app, written with its cause and numbered once that has committed. Times are milliseconds."""

    # No foreign key constraint, since it would make every move take a shared lock on the app's row.
    app = models.ForeignKey(App, models.PROTECT, db_constraint=False, db_index=False, related_name="events")
    number = models.BigIntegerField(null=True)
    at = models.BigIntegerField()
    type = models.CharField(max_length=32)
    data = models.JSONField()  # names players by their usernames
    # The webhook is pending while `due_at` is set. A `failure` without a `due_at` means that it was given up.
    due_at = models.BigIntegerField(null=True)
    attempts = models.SmallIntegerField(db_default=0)  # those that failed
    earlier_attempts = models.SmallIntegerField(db_default=0)  # of those, the ones before it was last sent again
    acknowledged = models.BooleanField(db_default=False)  # its receiver answered with a 2xx
    failure = models.CharField(max_length=200, db_default="")

    class Meta(InternalModel.Meta):
        constraints = [
            models.UniqueConstraint(fields=["app", "number"], condition=Q(number__isnull=False), name="feed_order")
        ]
        indexes = [
            models.Index(fields=["app", "id"], condition=Q(number__isnull=True), name="feed_unnumbered"),
            models.Index(fields=["app", "due_at", "number"], condition=Q(due_at__isnull=False), name="webhooks_due"),
            models.Index(fields=["app", "number"], condition=Q(failure__gt=""), name="webhooks_failing"),
            # So that pruning does not read past all the old events that are kept because they are undelivered.
            models.Index(fields=["app", "number"], condition=DELIVERED, name="feed_prunable"),
        ]

    def __str__(self) -> str:
        return f"Event {self.number} of app {self.app_id}"


class Feed(InternalModel):
    """How far an app's events have been numbered and pruned. An undelivered event's row is kept after pruning."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True)
    last = models.BigIntegerField(default=0)
    pruned_through = models.BigIntegerField(default=0)
    read_through = models.BigIntegerField(default=0, db_default=0)  # the app has asked for the events after this one
