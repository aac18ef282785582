"""The form's field for side bets: a checkbox for each, and a number for each line of its pay table.

Its value is the JSON that the engine reads, with each number as it was typed.
"""

import json
from collections.abc import Mapping
from typing import Any

from django import forms

from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import PayTables, as_text, parse_pay_tables


def _as_json(tables: Mapping[str, Mapping[str, object]]) -> str:
    """Encode pay tables so that equal ones give equal text, which is how the form detects a change."""
    typed = {name: {line: str(pays).strip() for line, pays in table.items()} for name, table in tables.items()}
    return json.dumps(typed, sort_keys=True)


def merged_pay_tables(stored: PayTables, shown: object, typed: object) -> PayTables:
    """Return the stored pay tables with only the boxes and figures that the operator changed from those shown."""
    wanted = parse_pay_tables(typed)
    try:
        before = parse_pay_tables(shown)
    except ValueError:  # the request does not come from our page
        return wanted
    merged = {}
    for name, bet in SIDE_BETS.items():
        is_offered = name in wanted if (name in wanted) != (name in before) else name in stored
        if is_offered:
            figures = before.get(name, bet.pays)
            edited = {line: pays for line, pays in wanted.get(name, {}).items() if pays != figures[line]}
            merged[name] = {**stored.get(name, bet.pays), **edited}
    return merged


class PayTablesWidget(forms.Widget):
    template_name = "admin/tables/table/pay_tables.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        offered = json.loads(value)
        bets = [
            {"input": f"{name}.{key}", "bet": bet, "is_offered": key in offered}
            | {"lines": ({**bet.pays} | offered.get(key, {})).items()}
            for key, bet in SIDE_BETS.items()
        ]
        return super().get_context(name, value, attrs) | {"bets": bets}

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> str:
        typed = {}
        for key, bet in SIDE_BETS.items():
            if f"{name}.{key}" in data:
                typed[key] = {line: data.get(f"{name}.{key}.{line}", default) for line, default in bet.pays.items()}
        return _as_json(typed)

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return False  # no ticked box means no side bets

    def id_for_label(self, id_: str) -> str:
        return ""  # each input has a label of its own


class PayTablesField(forms.CharField):
    widget = PayTablesWidget

    def __init__(self, *, initial: PayTables, **options: Any) -> None:
        super().__init__(required=False, initial=_as_json(initial), **options)

    def clean(self, value: Any) -> str:
        """Return the pay tables in their short text form."""
        try:
            return as_text(parse_pay_tables(value)) or "none"
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
