"""Parses a counting system's tags, and a bet ramp: how many units to bet from each count up."""

import re

from blackjack_api.values.scalars import parse_integer, parse_number, quote
from tables.simulator.counts import COUNTS
from tables.simulator.plan import COUNT_LIMIT
from tables.simulator.reading.notation import errors_at, plain

MAX_TAG, MAX_UNITS = 20, 1000


def _items(text: str) -> list[str]:
    return re.findall(r"[^,;\s\"'\[\]()]+", re.sub(" ?: ?", ":", plain(text)))


def parse_count(text: str) -> int:
    return parse_integer(plain(text), -COUNT_LIMIT, COUNT_LIMIT)


def _parse_tag(text: str) -> float:
    """Parse a whole or half tag, such as -1, 0.5, 1/2 or 1½."""
    if half := re.fullmatch("([+-]?[0-9]*)1\u20442", text) or re.fullmatch(
        "([+-]?)1/2", text
    ):  # `plain` has turned ½ into 1, a fraction slash and 2
        text = f"{half[1]}.5"
    if (tag := parse_number(text, -MAX_TAG, MAX_TAG)) % 0.5:
        raise ValueError("Give a whole number or a half, such as -1 or 0.5.")
    return tag if tag % 1 else int(tag)


def parse_tags(text: str) -> tuple[float, ...]:
    for name, tags in COUNTS.items():
        if re.sub("[ _-]", "", plain(text)).replace("ii", "2").removeprefix("wong") == name.replace("-", ""):
            return tags
    if len(items := _items(text)) != 10:
        raise ValueError(
            f"Choose one of: {', '.join(COUNTS)}. Or give ten tags, for the ace and then 2 to 10,"
            f" as in {','.join(map(str, COUNTS['hi-lo']))}."
        )
    given = []
    for card, item in zip(["the ace", *range(2, 11)], items, strict=True):
        with errors_at(f'"{quote(item)}", the tag of {card}'):
            given.append(_parse_tag(item))
    if len(set(given)) == 1:
        raise ValueError("The tags are all alike, so they would tell nothing about the shoe.")
    return tuple(given)


def parse_ramp(text: str) -> tuple[tuple[int, int], ...]:
    ramp: dict[int, int] = {}
    for item in _items(text) or [""]:
        with errors_at(f'"{quote(item)}"'):
            if item.count(":") != 1:
                raise ValueError("Write each step as COUNT:UNITS, as in 1:2,2:4,3:8.")
            count, units = item.split(":")
            if (start := parse_count(count)) in ramp:
                raise ValueError(f"The count {start} has a step already.")
            ramp[start] = parse_integer(units, 1, MAX_UNITS)
    return tuple(sorted(ramp.items()))
