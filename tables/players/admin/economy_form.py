"""The base form for the settings that the policy sets for everyone, and that an app may override for its players."""

import re
from collections.abc import Callable
from typing import Any

from django import forms

from accounts.models import App
from blackjack_api.core.admin.parts import MergingForm, ParsedField, money_column
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_optional, parse_money
from tables.players.services.app_settings import usual_table_id

AMOUNTS = ("starting_bankroll", "refill_below", "refill_to", "most_won_from_players")
ECONOMY = ("starting_bankroll", "refill_enabled", "refill_below", "refill_to", "usual_table")


def _parse_amount(text: str) -> int:
    return 0 if re.fullmatch(r"0+(\.00?)?", text) else parse_money(text)


def read_only_fields(names: tuple[str, ...]) -> list[str | Callable[[Any], str]]:
    return [money_column(name) if name in AMOUNTS else name for name in names]


class EconomyForm(MergingForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & AMOUNTS:  # stored in cents, but shown and typed as money
            kept = {key: getattr(self.fields[name], key) for key in ("help_text", "required", "show_hidden_initial")}
            self.fields[name] = ParsedField(_parse_amount, empty_value=None, **kept)
            self.initial[name] = format_optional(getattr(self.instance, name))

    def describe_value(self, name: str, value: Any) -> str:
        return super().describe_value(name, format_optional(value) if name in AMOUNTS else value)

    def clean_usual_table(self) -> str | None:
        """Check the table only if it was changed, so that the other settings can be saved while it is closed."""
        typed: str = self.cleaned_data["usual_table"].lower()
        if not typed or "usual_table" not in self.changed_data:
            return typed
        app_id = self.instance.pk if isinstance(self.instance, App) else None  # an app may also use its own tables
        try:
            return usual_table_id(typed, app_id)
        except ServiceError as error:
            raise forms.ValidationError(error.errors["usual_table"]) from None
