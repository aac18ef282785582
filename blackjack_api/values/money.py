"""Parsing and formatting money. It is integer cents in the code, and a string with two decimals in the API."""

from typing import Annotated

from msgspec import Meta

from blackjack_api.values.errors import InvalidValue
from blackjack_api.values.scalars import to_decimal

Money = Annotated[str, Meta(pattern=r"^-?[0-9]+\.[0-9]{2}$", examples=["10.00"])]

MAX_CENTS = 1_000_000_000_00


def format_money(cents: int) -> str:
    digits = f"{abs(cents):03d}"
    return f"{'-' if cents < 0 else ''}{digits[:-2]}.{digits[-2:]}"


def format_optional(cents: int | None) -> str | None:
    return None if cents is None else format_money(cents)


def cents_of(money: str) -> int:
    """Convert a string from `format_money` back to cents. For input from outside, use `parse_money`."""
    return int(money.replace(".", ""))


def parse_money(value: object, *, signed: bool = False) -> int:
    """Read an amount exactly, or raise ValueError. Nothing is rounded or guessed."""
    if (amount := to_decimal(value)) is None:
        raise InvalidValue("amount_has_comma" if isinstance(value, str) and "," in value else "not_an_amount")
    if int(amount.as_tuple().exponent) < -2:
        raise InvalidValue("amount_too_precise")
    if amount.copy_abs() > MAX_CENTS // 100:
        raise InvalidValue("amount_too_large", max=format_money(MAX_CENTS))
    if amount == 0 or (amount < 0 and not signed):
        raise InvalidValue("amount_zero" if signed else "amount_not_positive")
    return int(amount * 100)
