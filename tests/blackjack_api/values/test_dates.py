from datetime import UTC, datetime

import pytest

from blackjack_api.values.dates import parse_end, parse_start


@pytest.mark.parametrize(
    "text",
    ["2027-01-31", " 2027/1/31 ", "20270131", "31.01.2027", "1/31/2027", "31-Jan-2027", "Sunday, January 31st, 2027"],
)
def test_a_date_is_its_whole_day(text):
    assert parse_start(text) == datetime(2027, 1, 31, tzinfo=UTC)
    assert parse_end(text) == datetime(2027, 1, 31, 23, 59, 59, 999999, UTC)


@pytest.mark.parametrize(
    "clock",
    [
        *["T16:30:00Z", "t16:30:00.000000000z", " 16:30", " 16:30:00 UTC", " 4:30 PM", "T11:30-05"],
        *["T18:30:00+02:00", "T18:30:00 02:00", " 22:00:00  0530", " 18:30 GMT+0200"],
    ],
)
def test_a_time_is_read_with_its_offset(clock):
    assert parse_start("2027-01-31" + clock) == datetime(2027, 1, 31, 16, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2027", "ambiguous.*2027-01-02 or 2027-02-01"),
        ("2027-02-30", "no such date"),
        ("2027-01-31T25:00", "no such time"),
        ("2027-01-31 13:00 am", "no such time"),
        ("9999-12-31T23:00-05:00", "no such time"),
        ("2027-01-31 10:00 CST", "numeric offset"),
        *[(text, "such as 2027-01-31") for text in ("", "yesterday", "1/2/27", "1801353600", "2027-01-311")],
        *[(text, "such as 2027-01-31") for text in ("before 31 Jan 2027", "after Jan 31, 2027", "sunny 31 Jan 2027")],
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_start(text)
