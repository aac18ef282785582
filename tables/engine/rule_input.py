"""Reading changes of rules, the same way for the API, the admin and the command line."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from blackjack_api.core import scalars
from blackjack_api.core.money import format_money, parse_money
from blackjack_api.core.refusal import invalid
from tables.engine.rules import CLOCKS, TableRules

R = TypeVar("R", bound=TableRules)
_KINDS = {bool: "flag", int: "whole", float: "number", str: "money"}


@dataclass(frozen=True)
class RuleField:
    name: str
    kind: str  # flag, whole, number, money or choice
    default: Any
    nullable: bool
    choices: tuple[str, ...]
    description: str
    group: str
    low: Any
    high: Any

    def parse(self, value: object) -> object:
        if self.nullable and (value is None or str(value).strip().lower() in ("", "none", "null")):
            return None
        match self.kind:
            case "flag":
                return scalars.parse_flag(value)
            case "whole":
                return scalars.parse_whole(value, self.low, self.high)
            case "number":
                return scalars.parse_number(value, self.low, self.high)
            case "money":
                return format_money(parse_money(value))
            case _:
                return scalars.parse_choice(value, self.choices)


@cache
def rule_fields(rules_type: type[TableRules]) -> dict[str, RuleField]:
    fields = {}
    for field in msgspec.structs.fields(rules_type):
        value_type, *_, meta = get_args(field.type)
        is_choice = get_origin(value_type) is Literal
        alternatives = get_args(value_type) or (value_type,)
        fields[field.name] = RuleField(
            name=field.name,
            kind="choice" if is_choice else _KINDS[alternatives[0]],
            default=field.default,
            nullable=type(None) in alternatives,
            choices=alternatives if is_choice else (),
            description=meta.description,
            **meta.extra,
        )
    return fields


def change_rules(rules: R, changes: Mapping[str, object], *, hot_seat: bool = False) -> R:
    """The rules with these changes made, or a refusal that gives each reason."""
    fields, parsed, faults = rule_fields(type(rules)), {}, {}
    for name, value in changes.items():
        if name not in fields:
            faults[scalars.quote(name)] = scalars.unknown_field(name, fields)
            continue
        try:
            parsed[name] = fields[name].parse(value)
        except ValueError as error:
            faults[name] = str(error)
        else:
            if parsed[name] is None and name in CLOCKS and not hot_seat:
                faults[name] = "Only a hot-seat table can do without this clock."
    changed = msgspec.structs.replace(rules, **parsed)
    if faults := faults or changed.conflicts():
        raise invalid({"rules": {name: [fault] for name, fault in faults.items()}})
    return changed
