"""Reading a request's body or query into a dictionary, however a client labelled or encoded it."""

import codecs
import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import accumulate
from typing import Any
from urllib.parse import parse_qsl

from django.http import HttpRequest
from django.http.multipartparser import MultiPartParser
from rest_framework.parsers import BaseParser

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import quote

MAX_BODY_BYTES = 64 * 1024
MAX_NESTING = 8
DECLARED_TYPE = "blackjack.content_type"  # in the WSGI environment: the Content-Type as it was sent

# An unclosed string matches too, so that the search never has to go back.
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CHARSET_PARAMETER = re.compile(r';\s*charset="?([-\w]{1,40})', re.ASCII | re.IGNORECASE)
# The accepted charsets, by Python's names. Codecs such as base64 are left out, and ASCII is read as UTF-8.
_CHARSET = re.compile(r"utf-(16|32)|iso|cp|koi8|mac-|euc|gb|big5|shift_jis|tis")
_NESTED_FORM_NAME = re.compile(r"(\w+)(?:\.(\w+)|\[(\w+)\])")


class Repeated(list[str]):
    """The values of a form field that was given more than once."""


class AnyBodyParser(BaseParser):
    media_type = "*/*"

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> dict[str, Any]:
        return _read_body(parser_context["request"]._request)


def _read_body(request: HttpRequest) -> dict[str, Any]:
    charset = _charset_of(request)
    if request.content_type == "multipart/form-data":
        form, files = MultiPartParser(request.META, io.BytesIO(request.body), request.upload_handlers, charset).parse()
        if files:
            raise ServiceError("files_not_accepted")
        return _from_form((name, value) for name, values in form.lists() for value in values)
    try:
        text = request.body.decode(charset).strip()
    except UnicodeError:
        raise ServiceError("wrong_charset", charset=charset.upper()) from None
    if text in ("", "null"):  # axios sends "null" for no body
        return {}
    if text[:3].upper() == "%7B":
        raise ServiceError("escaped_json")
    # The content decides, not its label: curl calls everything a form, and scripts call everything JSON.
    if text[0] not in "{['" and "=" in text:
        return read_form(text, "utf-8" if charset.startswith("utf") else charset)
    return read_json_object(text)


def read_form(text: str, charset: str = "utf-8") -> dict[str, Any]:
    if not text:
        return {}
    try:
        return _from_form(parse_qsl(text, keep_blank_values=True, encoding=charset, errors="strict"))
    except UnicodeError:
        raise ServiceError("bad_percent_encoding", charset=charset.upper()) from None


def read_json(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING:
        steps = (1 if bracket in "[{" else -1 for bracket in _BRACKET.findall(_JSON_STRING.sub("", text)))
        if max(accumulate(steps), default=0) > MAX_NESTING:
            raise ServiceError("nested_too_deeply", max=MAX_NESTING)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise ServiceError("malformed_body", message=error.msg, line=error.lineno, column=error.colno) from None


def read_json_object(text: str) -> dict[str, Any]:
    if not isinstance(data := read_json(text), dict):
        raise ServiceError("body_not_an_object")
    return data


def _charset_of(request: HttpRequest) -> str:
    """Return the charset that a byte-order mark or else the Content-Type declares. Nothing is guessed."""
    for mark, charset in _BYTE_ORDER_MARKS.items():
        if request.body.startswith(mark):
            return charset
    with suppress(LookupError):
        declared = _CHARSET_PARAMETER.search(request.META.get(DECLARED_TYPE, ""))
        if declared and _CHARSET.match(charset := codecs.lookup(declared[1]).name):
            return charset
    return "utf-8"


def _field_name(name: str) -> str:
    return name.strip().lower()


def _from_form(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for raw_name, value in pairs:
        name, fields = _field_name(raw_name).removesuffix("[]"), data
        if nested := _NESTED_FORM_NAME.fullmatch(name):  # rules.decks=2, or rules[decks]=2
            name, fields = nested[2] or nested[3], data.setdefault(nested[1], {})
        if not isinstance(fields, dict) or isinstance(fields.get(name), dict):
            raise ServiceError("field_given_twice", field=quote(raw_name))
        if name not in fields:
            fields[name] = value
        elif isinstance(fields[name], Repeated):
            fields[name].append(value)
        else:
            fields[name] = Repeated([fields[name], value])
    return data


def _from_json_pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = {}
    for name, value in pairs:
        if _field_name(name) in data:
            raise ServiceError("field_repeated", field=quote(name))
        data[_field_name(name)] = value
    return data


def _exact_number(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise ServiceError("number_unreadable", text=quote(text)) from None


# Numbers are read as Decimal, so 0.1 is exact and a huge number reaches its field, whose error names the limit.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_from_json_pairs, parse_float=_exact_number, parse_int=_exact_number, parse_constant=_exact_number
)
