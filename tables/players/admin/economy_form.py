"""The settings that the policy has for everyone, and an app may have for its own players."""

import re
from collections.abc import Callable
from typing import Any

from django import forms

from blackjack_api.core.admin.parts import MergingForm, ParsedField, money_column
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_optional, parse_money
from tables.play.store.parent_tables import named_parent

AMOUNTS = ("starting_bankroll", "refill_below", "refill_to", "most_won_from_players")
ECONOMY = ("starting_bankroll", "refill_enabled", "refill_below", "refill_to", "usual_table")


def _parse_amount(text: str) -> int:
    return 0 if re.fullmatch(r"0+(\.00?)?", text) else parse_money(text)


def amount_field(model: Any, name: str) -> ParsedField:
    field = model._meta.get_field(name)
    return ParsedField(_parse_amount, help_text=field.help_text, required=not field.blank, empty_value=None)


def for_readers(names: tuple[str, ...]) -> list[str | Callable[[Any], str]]:
    return [money_column(name) if name in AMOUNTS else name for name in names]


class EconomyForm(MergingForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        amounts = self.initial.keys() & AMOUNTS  # an app has no cap of its own
        self.initial.update({name: format_optional(getattr(self.instance, name)) for name in amounts})

    def app_id(self) -> int | None:
        """Whose tables may be chosen, besides the public ones."""
        return None

    def clean_usual_table(self) -> str | None:
        """Only a new choice is checked, so that the other settings can be saved while the table is closed."""
        typed: str = self.cleaned_data["usual_table"].lower()
        if not typed or "usual_table" not in self.changed_data:
            return typed
        try:
            return named_parent(typed, self.app_id(), against_house=True).id
        except ServiceError:
            where = "of this app or the public" if self.app_id() else "of the public"
            raise forms.ValidationError(
                f"{typed} is not a listed table that is open and that the house deals. Give the id of one {where}."
            ) from None
