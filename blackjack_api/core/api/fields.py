"""Serializers for input. They are strict about meaning and lenient about spelling."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar

from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail

from blackjack_api.core.api.parser import Repeated, read_json
from blackjack_api.values import scalars
from blackjack_api.values.errors import InvalidValue
from blackjack_api.values.money import MAX_CENTS, parse_money

MAX_NUMBER = 2**53 - 1  # the largest integer that is exact in JavaScript


class ErrorCode(str):
    """The `code` of one of DRF's error messages. DRF passes it on untouched, so it can carry the parser's error."""

    error: ValueError


def _error_detail(error: ValueError) -> ErrorDetail:
    code = ErrorCode("invalid")
    code.error = error
    return ErrorDetail(str(error), code)


class Parsed(serializers.Field[Any, Any, Any, Any]):
    """A field made of a parser that raises ValueError, and the JSON Schema of what it takes."""

    def __init__(
        self, parse: Callable[[Any], Any], schema: dict[str, Any], help_text: str, *, required: bool = False
    ) -> None:
        super().__init__(help_text=help_text, required=required, allow_null=not required)
        self.parse = parse
        self.schema = schema

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Repeated) and self.schema.get("type") != "array":
            raise serializers.ValidationError(_error_detail(InvalidValue("field_repeated")))
        try:
            return self.parse(data)
        except ValueError as error:
            raise serializers.ValidationError(_error_detail(error)) from None


def money(help_text: str, *, required: bool = False, signed: bool = False) -> Parsed:
    limit = MAX_CENTS // 100
    spellings = [
        {"type": "string", "pattern": rf"^{'-?' if signed else ''}[0-9]{{1,10}}(\.[0-9]{{1,2}})?$"},
        {"type": "number", "minimum": -limit if signed else 0.01, "maximum": limit},
    ]
    schema = {"oneOf": spellings, "examples": ["10.00"]}
    return Parsed(lambda value: parse_money(value, signed=signed), schema, help_text, required=required)


def money_or_zero(help_text: str) -> Parsed:
    schema = money("").schema
    schema["oneOf"][1]["minimum"] = 0
    return Parsed(lambda value: 0 if scalars.to_decimal(value) == 0 else parse_money(value), schema, help_text)


def integer(help_text: str, low: int = 0, high: int = MAX_NUMBER) -> Parsed:
    schema = {"type": "integer", "minimum": low, "maximum": high}
    return Parsed(lambda value: scalars.parse_integer(value, low, high), schema, help_text)


def number(help_text: str, low: float, high: float) -> Parsed:
    schema = {"type": "number", "minimum": low, "maximum": high}
    return Parsed(lambda value: scalars.parse_number(value, low, high), schema, help_text)


def boolean(help_text: str, *, required: bool = False) -> Parsed:
    return Parsed(scalars.parse_boolean, {"type": "boolean"}, help_text, required=required)


def choice(help_text: str, choices: Sequence[str]) -> Parsed:
    schema = {"type": "string", "enum": list(choices)}
    return Parsed(lambda value: scalars.parse_choice(value, choices), schema, help_text)


def text(help_text: str, max_length: int, *, required: bool = False, trim: bool = True) -> Parsed:
    schema = {"type": "string", "minLength": 1, "maxLength": max_length}
    return Parsed(lambda value: scalars.parse_text(value, max_length, trim=trim), schema, help_text, required=required)


def list_of(help_text: str, item: Parsed, max_items: int, *, split: Callable[[str], list[str]]) -> Parsed:
    """Make a list field. In a form it is a repeated field, a JSON array, or one string that `split` divides."""

    def parse(value: Any) -> list[Any]:
        if isinstance(value, str):
            value = read_json(value.strip()) if value.lstrip().startswith("[") else split(value)
        if not isinstance(value, list) or len(value) > max_items:
            raise ValueError(f"Give a list of at most {max_items} items.")
        items = []
        for place, each in enumerate(value, 1):
            try:
                items.append(item.parse(each))
            except ValueError as error:
                raise ValueError(f"Item {place} ({scalars.quote(str(each))}): {error}") from None
        return items

    return Parsed(parse, {"type": "array", "items": item.schema, "maxItems": max_items}, help_text)


class InputSerializer(serializers.Serializer[Any]):
    # A request's fields. An optional field that is null counts as left out, unless it is among `takes_null`.
    # An unknown field is an error. This is not a docstring, since every request's type in the schema would inherit it.

    example: ClassVar[dict[str, Any]] = {}  # what /docs fills in; it should succeed as it is
    takes_null: ClassVar[Collection[str]] = ()  # fields for which null is a value; a form spells it `none`
    # If true, one instance without a `context` serves all requests. Building one costs more than a move's game logic.
    is_shared: ClassVar[bool] = False

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return super().to_internal_value(data)  # which refuses it
        fields = self.fields
        errors: Any = {
            scalars.quote(name): [_error_detail(scalars.unknown_field(name, fields))]
            for name in data
            if name not in fields
        }
        nulls = {name: None for name in self.takes_null if str(data.get(name, "")).strip().lower() in ("none", "null")}
        data = {name: data[name] for name in data if name not in nulls} if nulls else data
        given = {
            name: data[name] for name in data if name in fields and (fields[name].required or data[name] is not None)
        }
        try:
            values = super().to_internal_value(given)
        except serializers.ValidationError as error:
            errors |= serializers.as_serializer_error(error)
        if errors:
            raise serializers.ValidationError(errors)
        return values | nulls
