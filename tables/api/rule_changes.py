"""The `rules` field of a request that opens or changes a table."""

from contextlib import suppress
from typing import Any

from blackjack_api.core import fields
from blackjack_api.core.bodies import read_json_object
from tables.engine.variants import VARIANTS


def _parse_rules(value: object) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        value = read_json_object(value.strip())
    if not isinstance(value, dict):
        raise ValueError('Give an object of rules, such as {"decks": 2}; in a form, rules.decks=2.')
    return {name: _in_one_spelling(name, given) for name, given in value.items() if not _is_left_out(name, given)}


def _is_left_out(name: str, given: object) -> bool:
    """Null is so for a rule as for any other field, unless it is one of the rule's values."""
    rules = [variant.rule_fields[name] for variant in VARIANTS.values() if name in variant.rule_fields]
    return given is None and bool(rules) and not any(rule.nullable for rule in rules)


def _in_one_spelling(name: str, given: object) -> object:
    """So that two spellings of a request share an idempotency key. The table's own variant judges it later."""
    for variant in VARIANTS.values():
        with suppress(KeyError, ValueError):
            return variant.rule_fields[name].parse(given)
    return given


def rules_field() -> fields.Parsed:
    return fields.Parsed(
        _parse_rules, {"allOf": [{"$ref": "#/components/schemas/RuleChanges"}]}, "The rules to change."
    )
