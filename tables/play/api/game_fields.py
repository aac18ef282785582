"""The fields in which a request names a game: its variant, its rules, its cards, or a table to follow."""

import re
from contextlib import suppress
from typing import Any

from blackjack_api.core.api import fields
from blackjack_api.core.api.parser import read_json_object
from blackjack_api.core.api.schema import reference
from blackjack_api.values.ids import TABLE_ID
from blackjack_api.values.scalars import parse_choice
from tables.engine.cards import parse_card
from tables.engine.rules import CLOCKS
from tables.engine.variant import Variant
from tables.engine.variants import VARIANTS, every_rule


def _parse_rules(value: object) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        value = read_json_object(value.strip())
    if not isinstance(value, dict):
        raise ValueError('Give an object of rules, such as {"decks": 2}; in a form, rules.decks=2.')
    return {name: _in_one_spelling(name, given) for name, given in value.items()}


def without_nulls(changes: dict[str, Any], variant: Variant[Any], *, hot_seat: bool) -> dict[str, Any]:
    """A null rule counts as left out, as any other field does, unless null is one of its values at this table."""
    takes_null = {
        name for name, rule in variant.rule_fields.items() if rule.nullable and (hot_seat or name not in CLOCKS)
    }
    left_out = every_rule().keys() - takes_null
    return {name: given for name, given in changes.items() if given is not None or name not in left_out}


def _in_one_spelling(name: str, given: object) -> object:
    """So that two spellings of a request share an idempotency key. The table's own variant judges it later."""
    for variant in VARIANTS.values():
        with suppress(KeyError, ValueError):
            value = variant.rule_fields[name].parse(given)
            return given if value is None and name in CLOCKS else value  # "none" asks for no clock; null may not
    return given


def rules_field() -> fields.Parsed:
    return fields.Parsed(_parse_rules, {"allOf": [reference("RuleChanges")]}, "The rules to change.")


def variant_field(help_text: str) -> fields.Parsed:
    schema = {"type": "string", "enum": list(VARIANTS)}
    return fields.Parsed(lambda value: parse_choice(value, list(VARIANTS)), schema, help_text)


def cards_field(help_text: str, most: int) -> fields.Parsed:
    card = fields.Parsed(parse_card, {"type": "string", "pattern": "^([A2-9TJQK]|10)[SHDC]$"}, "")
    return fields.list_of(help_text, card, most, split=lambda text: re.findall(r"[^\s,]+", text))


def _parse_like(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(f"({TABLE_ID})?", value.strip()):
        raise ValueError("Give a listed table's id, such as classic. GET /api/v1/tables lists them.")
    return value.strip().lower()


def like_field(help_text: str) -> fields.Parsed:
    return fields.Parsed(_parse_like, {"type": "string", "pattern": f"^(?:{TABLE_ID})?$"}, help_text)
