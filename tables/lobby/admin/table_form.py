"""The form for a table, with a field for each rule of its variant."""

from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.models import App
from blackjack_api.core.admin.merging import shown_value
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import MAX_ID_LENGTH, RESERVED
from blackjack_api.values.scalars import parse_text
from tables.engine import management
from tables.engine.inheritance import OWN_RULES
from tables.engine.rules import RuleField, TableRules
from tables.engine.shoe import new_shoe
from tables.engine.state import State
from tables.engine.variant import Variant
from tables.lobby.admin.pay_tables_field import PayTablesField, merged_pay_tables
from tables.models import MAX_NAME_LENGTH, Table
from tables.play.store.states import state_of


def _form_field(rule: RuleField, initial: Any) -> forms.Field:
    """Build the field for a rule. Its value stays text, which the engine parses as it does for the API."""
    # The hidden initial value shows what the operator changed, so a stale form undoes nobody's edit.
    common: dict[str, Any] = {"initial": initial, "help_text": rule.description, "show_hidden_initial": True}
    if rule.kind == "boolean":
        return forms.BooleanField(required=False, **common)
    if rule.kind == "choice":
        return forms.ChoiceField(choices=[(choice, choice) for choice in rule.choices], **common)
    if rule.kind == "pay_tables":
        return PayTablesField(**common)
    if rule.low is not None:
        common["help_text"] += f" From {rule.low} to {rule.high}." if rule.low != rule.high else f" Always {rule.low}."
    return forms.CharField(required=False, widget=forms.TextInput({"size": 10, "inputmode": "decimal"}), **common)


class TableForm(forms.ModelForm):  # type: ignore[type-arg]
    game_variant: Variant[Any]
    saved_changes: str  # for the log, once the edit is saved

    slug = forms.SlugField(
        label="Id", required=False, max_length=MAX_ID_LENGTH, help_text="Used in URLs. Made from the name if empty."
    )
    name = ParsedField(lambda text: parse_text(text, MAX_NAME_LENGTH), show_hidden_initial=True)
    app = forms.ModelChoiceField(
        App.objects.order_by("name"),
        required=False,
        empty_label="None: a public table",
        help_text="Only that app's players can see it. This cannot be changed later.",
    )

    class Meta:
        model = Table
        fields = ("name",)

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower()
        if RESERVED in slug:
            raise forms.ValidationError(f"An id cannot have {RESERVED}, which marks copies and players' own tables.")
        if Table.objects.filter(pk=slug).exists():
            raise forms.ValidationError(f"There is already a table {slug}.")
        return slug

    def rule_changes(self) -> dict[str, object]:
        names = self.game_variant.rule_fields
        wanted = names if self.instance._state.adding else [name for name in self.changed_data if name in names]
        return {name: self.cleaned_data[name] for name in wanted if name in self.cleaned_data}

    def changes(self, state: State[Any]) -> dict[str, Any]:
        """Return what the edit changes in this state, as keyword arguments for `management.configure`."""
        rules = self.rule_changes()
        for name, typed in rules.items():
            if isinstance(self.fields[name], PayTablesField):
                stored = getattr(state.pending_rules or state.rules, name)
                rules[name] = merged_pay_tables(stored, shown_value(self[name]), typed)
        renamed = {"name": self.cleaned_data.get("name")} if "name" in self.changed_data else {}
        return {"rules": rules, **renamed}

    def clean(self) -> None:
        if self.cleaned_data.get("app") and self.cleaned_data.get("slug"):
            self.add_error("slug", "An app's table gets an id that cannot be guessed. Leave this empty.")
        try:
            if self.instance._state.adding:
                self._check_new_table(management.opening_rules(self.game_variant, self.rule_changes()))
            else:
                state = state_of(self.instance)
                management.changed_rules(self.game_variant, state, self.changes(state)["rules"])
        except ServiceError as error:
            for field, message in error.messages_by_field or [("", error.detail)]:
                name = field.removeprefix("rules.")
                self.add_error(name if name in self.fields else None, message)

    def _check_new_table(self, rules: TableRules) -> None:
        """Check the rules against the state that the table would start with."""
        state: State[Any] = State(id="", name="", rules=rules, shoe=new_shoe(rules, 1, "", ""))
        state.whole_amounts = bool((app := self.cleaned_data.get("app")) and app.whole_amounts)
        management.check_rules(self.game_variant, state, rules)


def _settable(variant: Variant[Any], table: Table | None) -> dict[str, RuleField]:
    fixed = variant.rules_type().fixed()
    rules = {name: rule for name, rule in variant.rule_fields.items() if name not in fixed}
    if table and table.policies.rules.adjusts_parent:
        return {name: rule for name, rule in rules.items() if name in OWN_RULES}
    if variant.player_deals or (table and (table.policies.rules.inherited or not table.policies.chips.in_ledger)):
        rules.pop("drop_in", None)
    return rules


def typed_rules(variant: Variant[Any], typed: Mapping[str, str]) -> dict[str, object]:
    """Read the rules from a form that is still being filled in. A browser leaves out unticked boxes."""
    defaults, values = variant.rules_type(), {}
    for name, rule in _settable(variant, None).items():
        widget = _form_field(rule, getattr(defaults, name)).widget
        if not widget.value_omitted_from_data(typed, {}, name):
            values[name] = widget.value_from_datadict(typed, {}, name)
    return values


def table_form(variant: Variant[Any], rules: TableRules, table: Table | None) -> type[TableForm]:
    """Build the form class for a table, or for a new one, with these rules as its initial values."""
    fields = {name: _form_field(rule, getattr(rules, name)) for name, rule in _settable(variant, table).items()}
    return type("TableForm", (TableForm,), {"game_variant": variant, **fields})


def rule_fieldsets(variant: Variant[Any], table: Table | None) -> list[tuple[str, dict[str, Any]]]:
    groups: dict[str, list[str]] = {}
    for name, rule in _settable(variant, table).items():
        groups.setdefault(rule.group, []).append(name)
    return [(group, {"fields": names}) for group, names in groups.items()]
