"""A table's events as lines for an operator to read."""

from collections.abc import Iterable, Mapping
from typing import Any

from tables.narration import describe


def story_lines(events: Iterable[Mapping[str, Any]], names: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{**event, "text": text, "time": event["at"][11:23]} for event in events if (text := describe(event, names))]
