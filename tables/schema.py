"""The parts of the OpenAPI document that come from the engine: variants with their rules and moves, and events."""

from typing import Any, get_args

import msgspec

from accounts.ledger.api.statements import LEDGER_KINDS
from blackjack_api.core.api import fields
from blackjack_api.core.api.schema import REFERENCE, open_set, reference
from blackjack_api.values.app_events import AppEventData
from blackjack_api.values.events import EVENT_TYPES, Offer
from blackjack_api.values.money import Money
from blackjack_api.values.views import SnapshotEvent
from tables.engine.records import EntryKind
from tables.engine.rules import RuleField
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import MAX_PAYOUT_MULTIPLE
from tables.engine.state import BETTING
from tables.engine.variants import VARIANTS, every_rule
from tables.play.api.access import INVITE_SCHEMA

EXAMPLE_TABLE = "relaxed"  # its clocks leave time to fill in a form

_JSON_TYPES = {"boolean": "boolean", "integer": "integer", "number": "number", "money": "string", "choice": "string"}
_NULL = {"type": "null"}
_ID, _TIME = {"type": "integer"}, {"type": "string", "format": "date-time"}
_INVITE = {
    "in": "query",
    "name": "invite",
    "schema": INVITE_SCHEMA,
    "description": "Shows a private table to a caller who is not yet a member.",
}


def _open_sets() -> dict[str, Any]:
    actions = ["bet", *(move for variant in VARIANTS.values() for move in variant.moves)]
    phases = [BETTING, *(phase for variant in VARIANTS.values() for phase in variant.phases)]
    return {
        **open_set("Action", actions, "A bet or a move; each is also the last part of its route."),
        **open_set("LastAction", [*actions, "timeout"], "What a seat did last."),
        **open_set("Phase", phases, "What a table waits for."),
        **open_set("Variant", VARIANTS, "The game that a table plays."),
        **open_set(
            "HandKind", get_args(EntryKind), "A hand, insurance, a side bet, a round as the dealer, or a tournament."
        ),
        **open_set("LedgerKind", LEDGER_KINDS, "Why a bankroll changed."),
    }


def _pay_tables_schema(*, as_input: bool) -> dict[str, Any]:
    defaults = "; ".join(f"{name}: {msgspec.json.encode(bet.pays).decode()}" for name, bet in SIDE_BETS.items())
    pays = {"type": "integer", "minimum": 1, "maximum": MAX_PAYOUT_MULTIPLE}
    about = f"The payout (to one) of each line. A line that a request leaves out pays its default: {defaults}"
    table = {"type": "object", "additionalProperties": pays, "description": about}
    return {"type": ["object", "null"] if as_input else "object", "additionalProperties": table}


def _rule_schema(field: RuleField, defaults: str, *, as_input: bool = False) -> dict[str, Any]:
    description = {"description": f"{field.description} Default: {defaults}."}
    if field.kind == "money":
        spellings = [*fields.money("").schema["oneOf"], _NULL]
        return ({"oneOf": spellings} if as_input else msgspec.json.schema(Money)) | description
    if field.kind == "pay_tables":
        return _pay_tables_schema(as_input=as_input) | description
    kind = _JSON_TYPES[field.kind]
    schema: dict[str, Any] = {"type": [kind, "null"] if field.nullable or as_input else kind, **description}
    if field.low is not None:
        schema |= {"minimum": field.low, "maximum": field.high}
    return schema | ({"enum": list(field.choices)} if field.choices else {})


def _default_of(field: RuleField) -> str:
    return msgspec.json.encode(field.default).decode()


def _rules_name(variant: str) -> str:
    return f"{variant.title()}Rules"


def _rules() -> dict[str, Any]:
    """Build the components for rules. `Rules` fits every variant, so a client can read a table of an unknown one."""
    components: dict[str, Any] = {}
    every = every_rule()
    defaults: dict[str, list[str]] = {}
    for variant in VARIANTS.values():
        own = {name: _rule_schema(field, _default_of(field)) for name, field in variant.rule_fields.items()}
        about = f"The `rules` of a table whose `variant` is {variant.name}."
        components[_rules_name(variant.name)] = _object(about, own, required=list(own))
        for name, field in variant.rule_fields.items():
            defaults.setdefault(name, []).append(f"{variant.name} {_default_of(field)}")

    def properties(*, as_input: bool) -> dict[str, Any]:
        return {name: _rule_schema(rule, ", ".join(defaults[name]), as_input=as_input) for name, rule in every.items()}

    shared = [name for name in every if len(defaults[name]) == len(VARIANTS)]
    about = "A table has the rules that give a default for its variant. Clocks are null only at hot-seat tables."
    nulls = "Null leaves a rule as it is, but turns off `charlie`, and a hot-seat table's clocks and `idle_rounds`."
    return components | {
        "Rules": _object(about, properties(as_input=False), required=shared),
        "RuleChanges": _object(f"{about} {nulls}", properties(as_input=True)),
    }


def _rules_by_variant() -> dict[str, Any]:
    """Build the if/then condition that ties a view's `rules` to its `variant`."""
    condition: dict[str, Any] = {}
    for name in reversed(VARIANTS):
        condition = {
            "if": {"properties": {"variant": {"const": name}}},
            "then": {"properties": {"rules": reference(_rules_name(name))}},
            **({"else": condition} if condition else {}),
        }
    return condition


def _object(description: str, properties: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"type": "object", "description": description, "properties": properties, **more}


def _events() -> dict[str, Any]:
    event_types: list[type[msgspec.Struct]] = [*EVENT_TYPES, SnapshotEvent]
    _, components = msgspec.json.schema_components([*event_types, Offer], ref_template=REFERENCE)
    about_offer = "On the last event of each change, if you are signed in: what you can do now, or null."
    envelope = {"id": _ID, "at": _TIME, "offer": {"anyOf": [reference("Offer"), _NULL], "description": about_offer}}
    tags = {}
    for event_type in event_types:
        schema = components[event_type.__name__]
        schema["properties"] |= envelope
        schema["required"] = list(dict.fromkeys([*schema["required"], "id", "at"]))
        tags[event_type.__struct_config__.tag] = REFERENCE.format(name=event_type.__name__)
    return components | {"Event": _one_of(tags)}


def _app_events() -> dict[str, Any]:
    _, components = msgspec.json.schema_components(get_args(AppEventData), ref_template=REFERENCE)
    tags = {}
    for data_type in get_args(AppEventData):
        properties = {"id": _ID, "type": {"enum": [data_type.TYPE]}, "at": _TIME, "data": reference(data_type.__name__)}
        components[name := f"{data_type.__name__}Event"] = _object(
            data_type.__doc__, properties, required=list(properties)
        )
        tags[data_type.TYPE] = REFERENCE.format(name=name)
    return components | {"AppEvent": _one_of(tags)}


def _one_of(tags: dict[Any, str]) -> dict[str, Any]:
    return {
        "description": "An open set: later releases add types, so ignore one that you do not know.",
        "oneOf": [{"$ref": each} for each in tags.values()],
        "discriminator": {"propertyName": "type", "mapping": tags},
    }


def _frames() -> dict[str, Any]:
    def frame(description: str, names: list[Any], data: str) -> dict[str, Any]:
        properties = {"event": {"enum": names}, "id": _ID, "data": reference(data)}
        return _object(description, properties, required=list(properties))

    tags = [each.__struct_config__.tag for each in EVENT_TYPES]
    return {
        "SnapshotFrame": frame("The whole view, to start or start again from.", ["snapshot"], "TableView"),
        "EventFrame": frame("An event, named by its type. Ignore a name that you do not know.", tags, "Event"),
        "ViewPatch": {
            "description": (
                "Each key is a JSON Pointer (RFC 6901) into the stream's previous view. Set each to its value, in"
                " order, to get the current view. A key may name a new field, or the place after a list's last item."
            ),
            "type": "object",
            "additionalProperties": {},
            "examples": [{"/version": 42, "/seats/0/bet": "10.00"}],
        },
        "PatchFrame": frame("Only with `patches=true`, in place of a later `snapshot`.", ["patch"], "ViewPatch"),
        "PatchedStreamFrame": {
            "description": "One Server-Sent Event of a stream with `patches=true`.",
            "oneOf": [reference("StreamFrame"), reference("PatchFrame")],
        },
        "StreamFrame": {
            "description": "One Server-Sent Event, with its `data` read as JSON. The stream is a series of these.",
            "oneOf": [reference("SnapshotFrame"), reference("EventFrame")],
        },
    }


def add_rules_and_events(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    schemas = result["components"]["schemas"] | _events() | _app_events() | _frames() | _rules() | _open_sets()
    for name in ("TableView", "TableSummary"):
        schemas[name] |= _rules_by_variant()
    result["components"]["schemas"] = dict(sorted(schemas.items()))
    for path, operations in result["paths"].items():
        if "/tables/{id}" not in path:
            continue
        for parameters in (operation.get("parameters", []) for operation in operations.values()):
            for parameter in [each for each in parameters if (each["in"], each["name"]) == ("path", "id")]:
                parameter |= {"description": "The table's id, or `@me` for your own.", "example": EXAMPLE_TABLE}
                parameters.append(_INVITE)
    return result
