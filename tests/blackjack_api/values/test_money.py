from decimal import Decimal

import pytest

from blackjack_api.values.money import cents_of, format_money, parse_money


@pytest.mark.parametrize(
    ("given", "cents"),
    [(10, 1000), (10.5, 1050), ("10", 1000), ("10.50", 1050), (" 0.07 ", 7), (".5", 50), ("+3", 300), (1.1, 110),
     (Decimal("1E+2"), 10000), ("1000000000", 100_000_000_000)],
)  # fmt: skip
def test_amounts_are_read_exactly(given, cents):
    assert parse_money(given) == cents


@pytest.mark.parametrize(
    ("given", "cause"),
    [("1.005", "two decimal"), ("1.000", "two decimal"), (Decimal("1E-999999"), "two decimal"), (0, "above zero"),
     ("-1", "above zero"), ("NaN", "digits"), (Decimal("NaN"), "digits"), (float("inf"), "digits"), (True, "digits"),
     ("1_0", "digits"), ("1e2", "digits"), ("$5", "digits"), ("\u0665", "digits"), ("", "digits"), ([1], "digits"),
     ("1,000", "comma"), ("10,50", "comma"), ("1000000000.01", "at most"), (Decimal("1E+99999999"), "at most")],
)  # fmt: skip
def test_nothing_is_rounded_or_guessed(given, cause):
    with pytest.raises(ValueError, match=cause):
        parse_money(given)


def test_a_signed_amount_may_be_negative_but_not_zero():
    assert parse_money("-2.50", signed=True) == -250
    with pytest.raises(ValueError, match="zero"):
        parse_money("-0", signed=True)


@pytest.mark.parametrize(("cents", "text"), [(0, "0.00"), (5, "0.05"), (-5, "-0.05"), (-12345, "-123.45")])
def test_money_is_written_with_two_places(cents, text):
    assert (format_money(cents), cents_of(text)) == (text, cents)
