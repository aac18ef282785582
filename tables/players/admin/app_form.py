"""The form for an app's settings, which also describes its changes for the admin log."""

from typing import Any
from urllib.parse import urlsplit

from django import forms

from accounts.models.apps import MAX_APP_NAME_LENGTH
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.values.money import format_optional
from blackjack_api.values.scalars import parse_text
from tables.play.store.parent_tables import default_parent
from tables.players.admin.economy_form import AMOUNTS, EconomyForm


def without_secrets(url: str) -> str:
    """Return only the URL's scheme and host. A password may come before the host, and a token anywhere after it."""
    if not url:
        return ""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/…"


def _describe(name: str, value: Any) -> str:
    if name == "webhook_url":
        return without_secrets(value) or "none"
    if value in (None, ""):
        return "the policy's"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(format_optional(value) if name in AMOUNTS else value)


class AppForm(EconomyForm):
    name = ParsedField(lambda text: parse_text(text, MAX_APP_NAME_LENGTH))
    refill_enabled = forms.NullBooleanField(
        widget=forms.Select(choices=[("", "As the policy says"), (True, "Yes"), (False, "No")])
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        app = self.instance
        self._before = vars(app).copy()
        if app.usual_table and "usual_table" in self.fields and default_parent(app.pk).id != app.usual_table:
            self.fields["usual_table"].help_text += " It is not open, so the policy's is played."

    def clean(self) -> Any:
        values = super().clean()
        below, to = values.get("refill_below"), values.get("refill_to")
        if below is not None and to is not None and to < below:
            self.add_error("refill_to", "It must be at least “Refill below”.")
        return values

    def describe_changes(self) -> str:
        changes = [
            f"{str(self[name].label).lower()} from {_describe(name, was)} to {_describe(name, now)}"
            for name in self.fields
            if (was := self._before[name]) != (now := getattr(self.instance, name))
        ]
        return "; ".join(changes) or "nothing"
