"""The admin's actions on an app. Their log entries name a key only by its prefix."""

from functools import partial
from typing import Any

from django import forms
from django.db.models import F, Max
from django.template.defaultfilters import pluralize

from accounts.integrations.services import webhooks
from accounts.integrations.services.apps import issue_key
from accounts.models import App, Player
from accounts.models.apps import new_webhook_secret
from blackjack_api.core.action_log import log_action
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm
from blackjack_api.core.admin.time_zones import format_moment
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError

VIEW_APP, CHANGE_APP = "accounts.view_app", "accounts.change_app"
OLD_SECRET_HOURS = 24
_ALREADY_REVOKED = "That key has already been revoked."


def log_for_app(actor: Any, app: App, what: str, reason: str = "") -> None:
    log_action(actor.pk, App, app.pk, what, reason, name=app.name)


def prefix_of(app: App, secret: str) -> str:
    return next(key.prefix for key in app.keys.all() if secret.startswith(key.prefix))


def add_key(actor: Any, app: App, reason: str = "") -> str:
    with write_transaction():
        secret = issue_key(app)
        log_for_app(actor, app, f"Added the key {prefix_of(app, secret)}", reason)
    return secret


class KeyForm(ReasonForm):
    key = forms.ChoiceField(error_messages={"invalid_choice": _ALREADY_REVOKED})
    field_order = ("key", "reason")

    def __init__(self, subject: App, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        keys = [(key.pk, f"{key} (added {format_moment(key.created_at)})") for key in subject.keys.order_by("pk")]
        self.fields["key"].choices = [("", "Choose a key"), *keys]  # type: ignore[attr-defined]
        if len(keys) == 1:
            self.situation = "The app has only one key. To replace it without a gap, add another first."


def _revoke_key(actor: Player, app: App, values: dict[str, Any]) -> None:
    with write_transaction():
        if not (key := app.keys.select_for_update().filter(pk=values["key"]).first()):
            raise ServiceError("key_already_revoked")
        key.delete()
        log_for_app(actor, app, f"Revoked the key {key.prefix}", values["reason"])


def _replace_secret(actor: Player, app: App, values: dict[str, Any]) -> None:
    with write_transaction():
        App.objects.filter(pk=app.pk).update(
            webhook_secret=new_webhook_secret(),
            old_webhook_secret=F("webhook_secret"),
            old_webhook_secret_until=read_clock() + OLD_SECRET_HOURS * 3_600_000,
        )
        log_for_app(actor, app, "Replaced the webhook secret", values["reason"])


def is_paused(app: App) -> bool:
    return app.webhook_paused_until > 0 and app.webhook_paused_until > read_clock()


def _resume_webhooks(actor: Player, app: App, values: dict[str, Any]) -> None:
    with write_transaction():
        webhooks.resume(app.pk)
        log_for_app(actor, app, "Resumed the webhooks", values["reason"])


def count_undelivered(app: App) -> int:
    """Count pending and failed webhooks. Two queries let each use an index, and read no delivered event."""
    return app.events.filter(due_at__isnull=False).count() + app.events.filter(failure__gt="", due_at=None).count()


def log_dismissal(actor: Any, app: App, count: int, reason: str = "") -> None:
    with write_transaction():
        log_for_app(actor, app, f"Dismissed {count} undelivered webhook{pluralize(count)}", reason)


class DismissalForm(ReasonForm):
    through = forms.IntegerField(widget=IN_ADDRESS)  # so that an old form dismisses no event that came after it


def _dismiss_webhooks(actor: Player, app: App, values: dict[str, Any]) -> None:
    log_dismissal(actor, app, webhooks.dismiss(app.events.filter(number__lte=values["through"])), values["reason"])


def _newest_event(app: App) -> int:
    return app.events.filter(number__isnull=False).aggregate(newest=Max("number"))["newest"] or 0


def _set_enabled(actor: Player, app: App, values: dict[str, Any], *, enabled: bool) -> None:
    with write_transaction():
        if App.objects.filter(pk=app.pk, is_active=not enabled).update(is_active=enabled):
            log_for_app(actor, app, f"{'Enabled' if enabled else 'Disabled'} {app}", values["reason"])


ADD_KEY = Action(
    "add-key",
    "Add a key",
    "The next page shows it, once. The app's other keys work until you revoke them.",
    CHANGE_APP,
    lambda actor, app, values: add_key(actor, app, values["reason"]),
)
APP_ACTIONS = (
    ADD_KEY,
    Action(
        "revoke-key",
        "Revoke a key",
        "The key stops working at once. Tokens that the app has minted last until they expire.",
        CHANGE_APP,
        _revoke_key,
        form=KeyForm,
        applies=lambda app: app.keys.exists(),
        why_not="This app has no key.",
        bound_to=lambda app: {"key": ""},  # a key's own link fills it in
        drastic=True,
    ),
    Action(
        "replace-secret",
        "Replace the webhook secret",
        f"For {OLD_SECRET_HOURS} hours, webhooks are signed with both the new secret and the present one. Give the"
        " receiver the new one in that time. Any secret older than these two stops signing at once.",
        CHANGE_APP,
        _replace_secret,
        drastic=True,
    ),
    Action(
        "resume-webhooks",
        "Resume webhooks",
        "The webhooks that waited are sent. If the receiver answers 410 again, they stop again.",
        CHANGE_APP,
        _resume_webhooks,
        applies=lambda app: app.webhook_stopped_at is not None or is_paused(app),
        why_not="The receiver has neither stopped nor paused this app's webhooks.",
    ),
    Action(
        "dismiss-webhooks",
        "Dismiss undelivered webhooks",
        "The webhooks that have failed or are waiting will never be sent. Later events are sent as usual. The app can"
        " still read those that are in its feed.",
        CHANGE_APP,
        _dismiss_webhooks,
        form=DismissalForm,
        applies=lambda app: count_undelivered(app) > 0,
        why_not="This app has no undelivered webhooks.",
        bound_to=lambda app: {"through": _newest_event(app)},
        drastic=True,
    ),
    Action(
        "disable",
        "Disable",
        "Its keys and its players' tokens stop working, and its webhooks wait. Hands in play are left to the tables'"
        " clocks. Its players, tables and chips are kept.",
        CHANGE_APP,
        partial(_set_enabled, enabled=False),
        applies=lambda app: app.is_active,
        why_not="This app is already disabled.",
        drastic=True,
    ),
    Action(
        "enable",
        "Enable",
        "Its keys and its players' tokens work again, and the webhooks that waited are sent.",
        CHANGE_APP,
        partial(_set_enabled, enabled=True),
        applies=lambda app: not app.is_active,
        why_not="This app is already enabled.",
    ),
)
