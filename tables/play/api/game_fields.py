"""Request fields that describe a game: its variant, its rules, its cards, or its parent table."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from blackjack_api.core.api import fields
from blackjack_api.core.api.parser import read_json, read_json_object
from blackjack_api.core.api.schema import reference
from blackjack_api.values.ids import TABLE_ID
from blackjack_api.values.scalars import parse_choice
from tables.engine.cards import MAX_CARDS, Written, parse_card, parse_cards, parse_hand
from tables.engine.rules import CLOCKS
from tables.engine.variant import Variant
from tables.engine.variants import VARIANTS, every_rule


def _parse_rules(value: object) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        value = read_json_object(value.strip())
    if not isinstance(value, dict):
        raise ValueError('Give an object of rules, such as {"decks": 2}; in a form, rules.decks=2.')
    return {name: _normalized(name, given) for name, given in value.items()}


def without_nulls(changes: dict[str, Any], variant: Variant[Any], *, hot_seat: bool) -> dict[str, Any]:
    """Drop the rules that are null, which count as left out, unless null is one of their values at this table."""
    nullable = {name for name, rule in variant.rule_fields.items() if rule.nullable}
    left_out = every_rule().keys() - (nullable if hot_seat else nullable.difference(CLOCKS))
    return {name: given for name, given in changes.items() if given is not None or name not in left_out}


def _normalized(name: str, given: object) -> object:
    """Parse a rule, so that two spellings of a request match under one idempotency key. It is validated later."""
    for variant in VARIANTS.values():
        with suppress(KeyError, ValueError):
            value = variant.rule_fields[name].parse(given)
            return given if value is None and name in CLOCKS else value  # keeps "none" (no clock) apart from null
    return given


def rules_field() -> fields.Parsed:
    return fields.Parsed(_parse_rules, {"allOf": [reference("RuleChanges")]}, "The rules to change.")


def variant_field(help_text: str) -> fields.Parsed:
    schema = {"type": "string", "enum": list(VARIANTS)}
    return fields.Parsed(lambda value: parse_choice(value, list(VARIANTS)), schema, help_text)


def cards_field(help_text: str, max_length: int) -> fields.Parsed:
    card = fields.Parsed(parse_card, {"type": "string", "pattern": "^([A2-9TJQK]|10)[SHDC]$"}, "")
    return fields.list_of(help_text, card, max_length, split=lambda text: re.findall(r"[^\s,]+", text))


def _written_cards_field(parse: Callable[[Written], list[str]], help_text: str, *, required: bool) -> fields.Parsed:
    def parse_list(value: object) -> list[str]:
        if isinstance(value, str) and value.lstrip().startswith("["):  # from a form
            value = read_json(value.strip())
        return parse(value if isinstance(value, list) else [value])

    item = {"type": "string", "pattern": "^([0-9]{1,4}x)?([A2-9TJQK]|10)[SHDC]?$"}
    schema = {"type": "array", "items": item, "maxItems": MAX_CARDS}
    return fields.Parsed(parse_list, schema, help_text, required=required)


def without_field() -> fields.Parsed:
    about = "The cards that have left the shoe. A suit may be left out, and 12xA is twelve aces."
    return _written_cards_field(parse_cards, about, required=False)


def hand_field(help_text: str) -> fields.Parsed:
    return _written_cards_field(parse_hand, f"{help_text} A suit may be left out.", required=True)


def _parse_like(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(f"({TABLE_ID})?", value.strip()):
        raise ValueError("Give a listed table's id, such as classic. GET /api/v1/tables lists them.")
    return value.strip().lower()


def like_field(help_text: str) -> fields.Parsed:
    return fields.Parsed(_parse_like, {"type": "string", "pattern": f"^(?:{TABLE_ID})?$"}, help_text)
