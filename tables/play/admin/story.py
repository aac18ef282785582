"""Describes events for an operator, with usernames, so that no display name can pass for another player."""

from collections.abc import Iterable, Mapping
from typing import Any

from blackjack_api.values.names import isolated
from tables.engine.narration import describe


def _text(event: Mapping[str, Any], names: Mapping[int, str]) -> str | None:
    if event["type"] == "cash_out":
        return f"{event['amount']} goes back to the bankroll."
    if event["type"] == "renamed":
        return describe({**event, "display_name": isolated(event["display_name"])}, names)
    if (shown := event.get("display_name")) != event.get("player"):
        return describe({**event, "display_name": f"{event['player']} ({isolated(str(shown))})"}, names)
    return describe(event, names)


def story_lines(events: Iterable[Mapping[str, Any]], names: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{**event, "text": text, "time": event["at"][11:23]} for event in events if (text := _text(event, names))]
