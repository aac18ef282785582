"""Single values as people type them. Each parser returns the value or raises ValueError with the cause."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
# Controls, lone surrogates and line breaks; and the marks that reorder the text around them.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def _number_between(value: object, low: float, high: float) -> Decimal | None:
    if isinstance(value, str) and PLAIN_NUMBER.fullmatch(value.strip()):
        number = Decimal(value.strip())
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        number = Decimal(str(value))
    else:
        return None
    return number if number.is_finite() and Decimal(str(low)) <= number <= Decimal(str(high)) else None


def parse_integer(value: object, low: int, high: int) -> int:
    number = _number_between(value, low, high)
    if number is None or number != number.to_integral_value():
        raise ValueError(f"Must be {low}." if low == high else f"Give a whole number from {low} to {high}.")
    return int(number)


def parse_number(value: object, low: float, high: float) -> float:
    number = _number_between(value, low, high)
    if number is None:
        raise ValueError(f"Must be {low:g}." if low == high else f"Give a number from {low:g} to {high:g}.")
    return float(number) or 0.0  # no negative zero


def parse_boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUTH:
        raise ValueError("Give true or false.")
    return _TRUTH[word]


def parse_choice(value: object, choices: Sequence[str]) -> str:
    word = "".join(value.split()).lower() if isinstance(value, str) else None
    if word not in choices:
        raise ValueError(f"Choose one of: {', '.join(choices)}.")
    return str(word)


def parse_text(value: object, longest: int, *, trim: bool = True) -> str:
    """One line of printable text."""
    if not isinstance(value, str):
        raise ValueError("Give a string.")
    text = value.strip() if trim else value
    if not 0 < len(text) <= longest:
        raise ValueError(f"Give 1 to {longest} characters.")
    for character in text:
        if unicodedata.category(character) in _UNPRINTABLE_CATEGORIES or character in _DIRECTION_MARKS:
            raise ValueError(f"The character U+{ord(character):04X} is not printable text.")
    return text


def quote(text: str) -> str:
    """A caller's text, made short and safe to repeat in a message."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:40]) + ("…" if len(text) > 40 else "")


def unknown_field(name: str, known: Iterable[str]) -> str:
    names = list(known)
    if close := difflib.get_close_matches(name[:40], names, n=1):
        return f"Unknown field. Did you mean {close[0]}?"
    return f"Unknown field. Known here: {', '.join(names) or 'none'}."


def printable(text: str) -> str:
    """A server's text, with nothing left in it that could steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
