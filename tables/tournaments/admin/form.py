"""The form that opens a tournament. It only parses: the service checks that the terms fit together."""

from collections.abc import Callable
from typing import Any, get_args

from django import forms
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models import App, Player
from blackjack_api.core.action_log import log_action
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.core.api import fields
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.dates import parse_zone
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money, parse_money
from blackjack_api.values.scalars import parse_integer, parse_text
from blackjack_api.values.tournaments import Repeat
from tables.engine.variants import VARIANTS
from tables.models import MAX_NAME_LENGTH, Table, Tournament
from tables.models.policies import OWN_RULES_IN_LOBBY
from tables.tournaments.services import terms
from tables.tournaments.services.opening import describe_opening, open_tournament

MAX_GAMES_SUGGESTED = 100

_USUAL = terms.Terms(name="")
_SECTIONS = {
    "Tournament": ("name", "format", "app", "private", "like"),
    "Fees and prizes": ("entry_fee", "added", "prizes"),
    "Play": ("chips", "min_bet", "max_bet", "hands"),
    "Only in a knockout": ("seats", "advance", "turn_seconds"),
    "When": ("players", "starts_at", "ends_at", "repeat", "tz"),
}


def _optional(parse: Callable[[str], Any], help_text: str, **options: Any) -> ParsedField:
    return ParsedField(parse, required=False, help_text=help_text, **options)


def _amount(cents: int, help_text: str = "", **options: Any) -> ParsedField:
    """Make a field of money. Only an amount that is zero by default may be zero."""
    parse = parse_money if cents else fields.money_or_zero("").parse
    widget = forms.TextInput({"size": 10, "inputmode": "decimal"})
    return _optional(parse, help_text, initial=format_money(cents), widget=widget, **options)


def _number(low: int, high: int, help_text: str, **options: Any) -> ParsedField:
    widget = forms.TextInput({"size": 10, "inputmode": "numeric"})
    return _optional(lambda text: parse_integer(text, low, high), help_text, widget=widget, **options)


class TournamentForm(forms.Form):
    name = ParsedField(
        lambda text: parse_text(text, MAX_NAME_LENGTH),
        help_text="Players see it.",
        widget=forms.TextInput({"size": 40, "dir": "auto", "autofocus": True}),
    )
    format = forms.ChoiceField(
        choices=[("knockout", "Knockout: together, in stages"), ("race", "Race: each alone, in their own time")],
        initial=_USUAL.format,
    )
    app = forms.ModelChoiceField(
        App.objects.order_by(Lower("name")), required=False, empty_label="The public", label="For"
    )
    private = forms.BooleanField(required=False, help_text="Only those who have its link can see it and enter.")
    like = _optional(
        str.lower,
        "The id of a listed table, whose rules are copied. Empty for the usual table.",
        label="Game",
        widget=forms.TextInput({"list": "games"}),
    )

    entry_fee = _amount(_USUAL.entry_fee, "Each entrant pays it from their bankroll into the pool.")
    added = _amount(_USUAL.added, "The house adds it to the pool. You need the permission to credit bankrolls.")
    prizes = _optional(terms.parse_prizes, "Percentages of the pool by rank, such as 50, 30, 20.", initial="100")

    chips = _amount(_USUAL.chips, "Each player's stack. These chips are in no ledger.")
    min_bet = _amount(_USUAL.min_bet, label="Minimum bet")
    max_bet = _amount(_USUAL.max_bet, label="Maximum bet")
    hands = _number(1, terms.MAX_HANDS, "In each stage of a knockout, or in the whole race.", initial=_USUAL.hands)

    seats = _number(2, terms.MAX_SEATS, "At each table.", initial=_USUAL.seats)
    advance = _number(
        1, terms.MAX_SEATS // 2, "How many go on from each table. Empty for 2, or for 1 with under four seats."
    )
    turn_seconds = _number(1, terms.MAX_TURN_SECONDS, "For each bet and decision.", initial=_USUAL.turn_seconds)

    players = _number(2, terms.MAX_ENTRANTS, "It starts when so many have entered.")
    starts_at = forms.CharField(
        required=False, help_text="Such as 31 Jan 2030 20:00. Without this and players, it waits for you to start it."
    )
    ends_at = forms.CharField(required=False, help_text="Only for a race. A date alone means the end of that day.")
    repeat = forms.ChoiceField(
        required=False,
        choices=[("", "Never"), *((each, each.capitalize()) for each in get_args(Repeat))],
        help_text="The next one opens when this one is due to start.",
    )
    tz = _optional(
        parse_zone,
        "For the times above. Repeats keep their time of day in it.",
        label="Time zone",
        initial=timezone.get_current_timezone_name,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not App.objects.exists():
            del self.fields["app"]

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names if name in self.fields] for title, names in _SECTIONS.items()}

    def suggested_games(self) -> list[tuple[str, str]]:
        """Return the ids and names of the public's tables that can be copied. An app's own can be typed too."""
        against_house = [name for name, variant in VARIANTS.items() if not variant.player_deals]
        tables = Table.objects.filter(OWN_RULES_IN_LOBBY, app=None, variant__in=against_house).exclude(status="closed")
        return list(tables.order_by("created_at", "id").values_list("pk", "name")[:MAX_GAMES_SUGGESTED])

    def clean(self) -> None:
        values = self.cleaned_data
        values["tz"] = values.get("tz") or parse_zone(timezone.get_current_timezone_name())
        for name, parse in (("starts_at", terms.parse_start), ("ends_at", terms.parse_end)):
            try:
                if values.get(name):
                    values[name] = parse(values[name], values["tz"])
            except ValueError as error:
                self.add_error(name, str(error))

    def save(self, actor: Player) -> Tournament | None:
        """Open the tournament. If the service refuses, put each of its errors beside its field and return None."""
        given = {name: value for name, value in self.cleaned_data.items() if value != ""}
        app, given["by_invite"] = given.pop("app", None), given.pop("private")
        try:
            with write_transaction():
                tournament = open_tournament(terms.Terms(**given), actor, app.pk if app else None)
                log_action(actor.pk, Tournament, tournament.pk, describe_opening(tournament))
        except ServiceError as error:
            for field, message in error.messages_by_field or [("", error.detail)]:
                self.add_error(field if field in self.fields else None, message)
            return None
        return tournament
