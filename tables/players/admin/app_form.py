"""The form for an app's settings, which also describes its changes for the admin log."""

from typing import Any
from urllib.parse import urlsplit

from django import forms

from accounts.integrations.services.users import lock_app
from accounts.integrations.services.web_origins import MAX_ORIGINS, parse_origin, split_origins
from accounts.models import MAX_APP_NAME_LENGTH, USER_RIGHTS, App
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import parse_text, quote
from tables.play.store.parent_tables import default_parent
from tables.players.admin.economy_form import EconomyForm
from tables.players.services.app_settings import apply_settings


def without_secrets(url: str) -> str:
    """Return only the URL's scheme and host. A password may come before the host, and a token anywhere after it."""
    if not url:
        return ""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/…"


class OriginsField(forms.Field):
    """A list of origins, one on each line."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        if len(typed := split_origins(self.prepare_value(value) or "")) > MAX_ORIGINS:
            raise forms.ValidationError(f"Give at most {MAX_ORIGINS} origins.")
        origins = []
        for each in typed:
            try:
                origins.append(parse_origin(each))
            except ValueError as error:
                raise forms.ValidationError(f"{quote(each)}: {error}") from None
        return list(dict.fromkeys(origins))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial or [], data)


class AppForm(EconomyForm):
    name = ParsedField(lambda text: parse_text(text, MAX_APP_NAME_LENGTH))
    refill_enabled = forms.NullBooleanField(
        widget=forms.Select(choices=[("", "As the policy says"), (True, "Yes"), (False, "No")])
    )
    users_may = forms.MultipleChoiceField(
        choices=USER_RIGHTS,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="What a minted token may do besides play. The app's key may always.",
    )
    origins = OriginsField(
        required=False, help_text="The web origins that may call the API for it, one on each line: https://example.com"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        app = self.instance
        if app.usual_table and "usual_table" in self.fields and default_parent(app.pk).id != app.usual_table:
            self.fields["usual_table"].help_text += " It is not open, so the policy's is played."

    def clean(self) -> Any:
        values = super().clean()
        if len(values.get("origins", ())) > MAX_ORIGINS:
            self.add_error("origins", f"With those that were added meanwhile, these are more than {MAX_ORIGINS}.")
        # The admin saves in the same transaction, so what is checked under this lock still holds then.
        app = lock_app(self.instance.pk) if self.instance.pk else App()
        try:
            apply_settings(app, {name: values[name] for name in self.changed_data if name in values})
        except ServiceError as error:
            self.add_error(None, error.errors)
        return values

    def describe_value(self, name: str, value: Any) -> str:
        if name == "webhook_url":
            value = without_secrets(value)
        elif value in (None, "") and name != "name":
            return "an hour" if name == "turn_seconds" else "the policy's"
        return super().describe_value(name, value)
