"""Teaches drf-spectacular our fields for input, our structs for output, and the headers of our responses."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension, OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter

from blackjack_api.values.reasons import CODE_BY_REASON, param_names

REFERENCE = "#/components/schemas/{name}"


def reference(name: str) -> dict[str, Any]:
    return {"$ref": REFERENCE.format(name=name)}


def open_set(name: str, values: Iterable[str], description: str) -> dict[str, Any]:
    """Return the components for a set that will grow. Generated clients take an unknown value as text."""
    known = list(dict.fromkeys(values))
    return {
        f"Known{name}": {"type": "string", "enum": known},
        name: {
            "description": f"{description} An open set: later releases add values.",
            "anyOf": [reference(f"Known{name}"), {"type": "string"}],
            "x-extensible-enum": known,
        },
    }


def response_header(name: str, description: str, statuses: Iterable[int | str] = ()) -> OpenApiParameter:
    """Describe a response header. Without `statuses`, every response has it."""
    on = list(statuses) or True
    return OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description, response=on)


class StructExtension(OpenApiSerializerExtension):
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> Any:
        return ComponentIdentity(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        _, components = msgspec.json.schema_components([self.target], ref_template=REFERENCE)
        own: dict[str, Any] = components.pop(self.target.__name__)
        for name, component in components.items():
            part = ResolvedComponent(name, ResolvedComponent.SCHEMA, component, ComponentIdentity(name))
            auto_schema.registry.register_on_missing(part)
        return own


class ParsedExtension(OpenApiSerializerFieldExtension):
    target_class = "blackjack_api.core.api.fields.Parsed"

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        return deepcopy(dict(self.target.schema))  # drf-spectacular adds null to its lists in place


def add_reasons(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """List today's reasons for an error, each with its code and the names of its params."""
    components = open_set("Reason", CODE_BY_REASON, "Why a request was refused, or why a move is not legal.")
    about = {reason: {"code": code, "params": param_names(reason)} for reason, code in CODE_BY_REASON.items()}
    components["Reason"]["x-reasons"] = about
    result["components"]["schemas"] |= components
    return result


def tidy_types(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Spell each type in the one way that validators and generators both read alike."""

    def tidy(part: Any) -> Any:
        if isinstance(part, list):
            return [tidy(each) for each in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return {word: part[word] for word in ("$ref", "description") if word in part}
        if "enum" in part and "null" in part.setdefault("type", "string"):  # null must be allowed by both keywords
            rest = {word: value for word, value in part.items() if word not in ("type", "enum")}
            return rest | {"anyOf": [{"type": "string", "enum": part["enum"]}, {"type": "null"}]}
        return {word: tidy(value) for word, value in part.items()}

    return dict(tidy(result))
