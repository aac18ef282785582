"""The `rules` field of a request that opens or changes a table."""

from contextlib import suppress
from typing import Any

from blackjack_api.api import fields
from blackjack_api.api.parser import read_json_object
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
    return fields.Parsed(
        _parse_rules, {"allOf": [{"$ref": "#/components/schemas/RuleChanges"}]}, "The rules to change."
    )
