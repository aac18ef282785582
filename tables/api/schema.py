"""The parts of the OpenAPI document that come from the engine: each variant's rules, and the events."""

from typing import Any

import msgspec

from blackjack_api.core import fields
from blackjack_api.core.openapi import REFERENCE
from tables.engine.events import EVENT_TYPES
from tables.engine.rule_input import RuleField
from tables.engine.shapes import Offer
from tables.engine.variants import VARIANTS
from tables.shapes import SnapshotEvent

_JSON_TYPES = {"flag": "boolean", "whole": "integer", "number": "number", "money": "string", "choice": "string"}


def _reference(name: str) -> dict[str, str]:
    return {"$ref": REFERENCE.format(name=name)}


def _rule_schema(field: RuleField) -> dict[str, Any]:
    kind = _JSON_TYPES[field.kind]
    schema: dict[str, Any] = {"type": [kind, "null"] if field.nullable else kind, "description": field.description}
    if field.low is not None:
        schema |= {"minimum": field.low, "maximum": field.high}
    return schema | ({"enum": list(field.choices)} if field.choices else {})


def _rules() -> dict[str, Any]:
    """One object for all variants, which generated clients handle better than a union."""
    every: dict[str, RuleField] = {}
    defaults: dict[str, list[str]] = {}
    for variant in VARIANTS.values():
        for name, field in variant.rule_fields.items():
            every.setdefault(name, field)
            defaults.setdefault(name, []).append(f"{variant.name} {msgspec.json.encode(field.default).decode()}")
    shown = {
        name: _rule_schema(field) | {"description": f"{field.description} Default: {', '.join(defaults[name])}."}
        for name, field in every.items()
    }
    amounts = {
        name: fields.money("").schema | {"description": shown[name]["description"]}
        for name, field in every.items()
        if field.kind == "money"
    }
    shared = [name for name in every if len(defaults[name]) == len(VARIANTS)]
    about = "A table has the rules that give a default for its variant. Clocks are null only at hot-seat tables."
    return {
        "Rules": {"type": "object", "description": about, "properties": shown, "required": shared},
        "RuleChanges": {"type": "object", "description": about, "properties": shown | amounts},
    }


def _events() -> dict[str, Any]:
    event_types: list[type[msgspec.Struct]] = [*EVENT_TYPES, SnapshotEvent]
    _, components = msgspec.json.schema_components([*event_types, Offer], ref_template=REFERENCE)
    optional_rules = {"anyOf": [_reference("Rules"), {"type": "null"}]}
    components["TableChanged"]["properties"] |= {"rules": _reference("Rules"), "pending_rules": optional_rules}
    envelope = {
        "id": {"type": "integer"},
        "at": {"type": "string", "format": "date-time"},
        "offer": {
            "anyOf": [_reference("Offer"), {"type": "null"}],
            "description": "On the last event of each change, if you are signed in: what you can do now, or null.",
        },
    }
    tags = {}
    for event_type in event_types:
        schema = components[event_type.__name__]
        schema["properties"] |= envelope
        schema["properties"]["type"]["type"] = "string"
        schema["required"] = list(dict.fromkeys([*schema["required"], "id", "at"]))
        tags[event_type.__struct_config__.tag] = REFERENCE.format(name=event_type.__name__)
    union = [{"$ref": reference} for reference in tags.values()]
    return components | {"Event": {"oneOf": union, "discriminator": {"propertyName": "type", "mapping": tags}}}


def add_rules_and_events(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    schemas = result["components"]["schemas"] | _events() | _rules()
    result["components"]["schemas"] = dict(sorted(schemas.items()))
    return result
