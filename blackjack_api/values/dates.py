"""Parsing dates and times as people type them. Without an offset they are in `zone`. Ambiguous ones are errors."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun),? )?"
_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<one>\d{1,2})[-/.](?P<other>\d{1,2})[-/.](?P<year>\d{4})",
        rf"{_WEEKDAY}{_DAY}\.?[- ](?P<month>[a-z]+)\.?,?[- ](?P<year>\d{{4}})",
        rf"{_WEEKDAY}(?P<month>[a-z]+)\.? {_DAY},? (?P<year>\d{{4}})",
    )
]
# In a URL, a + that was not escaped arrives as a space.
_TIME = re.compile(
    r"(?:t|,? )(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?: ?(?P<half>[ap])m)?"
    r"(?: ?(?P<utc>z|utc|gmt))?(?:(?P<sign> ?[+-]| )(?P<hours>\d\d)(?::?(?P<minutes>[0-5]\d))?)?",
    re.ASCII,
)
_FORMAT_HELP = "Give a date such as 2027-01-31, or a time such as 2027-01-31T18:30:00Z or 2027-01-31T18:30:00+02:00."


def parse_start(value: object, zone: tzinfo = UTC) -> datetime:
    """Return the first instant of a date or time."""
    return _parse_span(value, zone)[0]


def parse_end(value: object, zone: tzinfo = UTC) -> datetime:
    """Return the last instant of a date, or of a time's millisecond, since the API shows times to the millisecond."""
    return _parse_span(value, zone)[1]


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def parse_zone(value: object) -> ZoneInfo:
    if name := _zone_names().get(str(value).strip().lower().replace(" ", "_")):
        return ZoneInfo(name)
    raise ValueError("Give a time zone by its name, such as Europe/Paris or UTC.")


def _parse_span(value: object, zone: tzinfo) -> tuple[datetime, datetime]:
    text = " ".join(unicodedata.normalize("NFKC", str(value)).lower().split()).strip("\"'")
    found = next((match for pattern in _DATES if (match := pattern.match(text))), None)
    if found is None:
        raise ValueError(_FORMAT_HELP)
    day, rest = _read_date(found.groupdict()), text[found.end() :]
    if (clock := _TIME.fullmatch(rest)) is None and rest:
        raise ValueError(f"What follows the date is no time with a numeric offset. {_FORMAT_HELP}")
    try:
        if not clock:
            last = datetime.combine(day, time.max.replace(fold=1), zone)  # where the clocks go back at midnight
            return datetime.combine(day, time.min, zone).astimezone(UTC), last.astimezone(UTC)
        moment = datetime.combine(day, _read_time(clock, zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"There is no such time. {_FORMAT_HELP}") from None
    return moment, moment.replace(microsecond=moment.microsecond // 1000 * 1000 + 999)


def _read_date(parts: dict[str, str]) -> date:
    year = int(parts["year"])
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if 0 < month < day <= 12:
            readings = f"{year}-{month:02}-{day:02} or {year}-{day:02}-{month:02}"
            raise ValueError(f"This date is ambiguous: either number could be the month. Write {readings}.")
    else:
        name, day = parts["month"], int(parts["day"])
        month = int(name) if name.isdigit() else _MONTH_NUMBERS.get(name, 0)
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"There is no such date. {_FORMAT_HELP}") from None


def _read_time(clock: re.Match[str], zone: tzinfo) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    if clock["utc"] or clock["hours"]:
        zone = timezone(-offset if "-" in (clock["sign"] or "") else offset)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond, zone)
