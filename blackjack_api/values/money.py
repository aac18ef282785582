"""Money is whole cents inside, and a decimal string with two places outside."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from blackjack_api.values.scalars import PLAIN_NUMBER

Money = Annotated[str, Meta(pattern=r"^-?[0-9]+\.[0-9]{2}$", examples=["10.00"])]

MAX_CENTS = 1_000_000_000_00


def format_money(cents: int) -> str:
    digits = f"{abs(cents):03d}"
    return f"{'-' if cents < 0 else ''}{digits[:-2]}.{digits[-2:]}"


def format_optional(cents: int | None) -> str | None:
    return None if cents is None else format_money(cents)


def cents_of(money: str) -> int:
    """The inverse of `format_money`. For input from outside, use `parse_money`."""
    return int(money.replace(".", ""))


def parse_money(value: object, *, signed: bool = False) -> int:
    """Read an amount exactly, or raise ValueError. Nothing is rounded or guessed."""
    text = value.strip() if isinstance(value, str) else None
    if text is not None and PLAIN_NUMBER.fullmatch(text):
        amount = Decimal(text)
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool) and Decimal(value).is_finite():
        amount = Decimal(str(value))
    elif text and "," in text:
        raise ValueError('A comma is ambiguous. Use a point for the cents and no separators, as in "1000.50".')
    else:
        raise ValueError('Give an amount in plain digits, such as 10 or "10.50".')
    if int(amount.as_tuple().exponent) < -2:
        raise ValueError("An amount has at most two decimal places.")
    if amount.copy_abs() > MAX_CENTS // 100:
        raise ValueError(f"An amount is at most {format_money(MAX_CENTS)}.")
    if amount == 0 or (amount < 0 and not signed):
        raise ValueError("The amount must not be zero." if signed else "The amount must be above zero.")
    return int(amount * 100)
