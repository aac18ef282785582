"""Parsers for single values as people type them. Each returns the value, or raises ValueError with the cause."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from blackjack_api.values.errors import InvalidValue

_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)")
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
# Controls, lone surrogates and line breaks; and the marks that reorder the text around them.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def to_decimal(value: object) -> Decimal | None:
    """Convert a finite number, or a string in plain decimal notation. Return None for anything else."""
    if isinstance(value, str):
        return Decimal(value.strip()) if _PLAIN_NUMBER.fullmatch(value.strip()) else None
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return number if (number := Decimal(str(value))).is_finite() else None
    return None


def _number_between(value: object, low: float, high: float) -> Decimal | None:
    number = to_decimal(value)
    return number if number is not None and Decimal(str(low)) <= number <= Decimal(str(high)) else None


def _out_of_range(reason: str, low: float, high: float) -> InvalidValue:
    return InvalidValue("value_is_fixed", value=low) if low == high else InvalidValue(reason, min=low, max=high)


def parse_integer(value: object, low: int, high: int) -> int:
    number = _number_between(value, low, high)
    if number is None or number != number.to_integral_value():
        raise _out_of_range("not_an_integer", low, high)
    return int(number)


def parse_number(value: object, low: float, high: float) -> float:
    number = _number_between(value, low, high)
    if number is None:
        raise _out_of_range("not_a_number", low, high)
    return float(number) or 0.0  # no negative zero


def parse_boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise InvalidValue("not_a_boolean")
    return _BOOLEANS[word]


def parse_choice(value: object, choices: Sequence[str]) -> str:
    word = "".join(value.split()).lower() if isinstance(value, str) else None
    if word not in choices:
        raise InvalidValue("not_a_choice", choices=", ".join(choices))
    return str(word)


def is_unprintable(character: str) -> bool:
    return unicodedata.category(character) in _UNPRINTABLE_CATEGORIES or character in _DIRECTION_MARKS


def parse_text(value: object, max_length: int, *, trim: bool = True) -> str:
    """Accept one line of printable text."""
    if not isinstance(value, str):
        raise InvalidValue("not_a_string")
    text = value.strip() if trim else value
    if not 0 < len(text) <= max_length:
        raise InvalidValue("wrong_length", max=max_length)
    for character in text:
        if is_unprintable(character):
            raise InvalidValue("unprintable", character=f"U+{ord(character):04X}")
    return text


def quote(text: str) -> str:
    """Shorten and escape a caller's text, so that it is safe to repeat in a message."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:40]) + ("…" if len(text) > 40 else "")


def unknown_field(name: str, known: Iterable[str]) -> InvalidValue:
    names = list(known)
    if close := difflib.get_close_matches(name[:40], names, n=1):
        return InvalidValue("misspelt_field", suggestion=close[0])
    return InvalidValue("unknown_field", known=", ".join(names) or "none")


def printable(text: str) -> str:
    """Replace unprintable characters, so that a server's text cannot control a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def flag_for(field: str) -> str:
    """The command line's flag for an option or a rule."""
    return "--" + field.removeprefix("rules.").replace("_", "-")
