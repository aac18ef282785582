"""Describes events for an operator, with usernames, so that no display name can pass for another player."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from blackjack_api.values.names import isolated
from tables.engine.narration import describe


def _text(event: Mapping[str, Any], names: Mapping[int, str], drop_in: bool, paid_by_app: bool) -> str | None:
    returns = "is paid out through the app" if paid_by_app else "goes back to the bankroll"
    if event["type"] == "cash_out":
        return f"{event['amount']} {returns}."
    if drop_in and event["type"] == "joined":
        return f"{event['player']} takes seat {event['seat']} for one round."
    if drop_in and event["type"] == "left" and event["reason"] == "left":
        amount = "" if event["amount"] == "0.00" else f", and {event['amount']} {returns}"
        return f"The seat of {event['player']} is freed{amount}."
    if event["type"] == "renamed":
        return describe({**event, "display_name": isolated(event["display_name"])}, names)
    if (shown := event.get("display_name")) != event.get("player"):
        return describe({**event, "display_name": f"{event['player']} ({isolated(str(shown))})"}, names)
    return describe(event, names)


def _with_earlier_nets(events: Iterable[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    """Add to each voided bet what it had won or lost, which its event does not say. That needs the round's deal."""
    nets: dict[tuple[int, str, int], str] | None = None  # by seat, kind of wager and index
    for event in events:
        if event["type"] == "deal":
            nets = {}
        elif nets is not None and event["type"] in ("paid", "side_bet"):
            kind = "side_bet" if "side_bet" in event else "insurance" if event["hand"] is None else "hand"
            key = event["seat"], kind, event.get("index") or event.get("hand") or 0
            if event["outcome"] == "void":
                yield {**event, "earlier_net": nets.get(key)}
                continue
            nets[key] = event.get("side_bet", event)["net"]
        yield event


def _about(event: Mapping[str, Any], names: Mapping[int, str]) -> str | None:
    return event.get("player") or names.get(event.get("seat", -1))


def story_lines(
    events: Iterable[Mapping[str, Any]], names: Mapping[int, str], *, drop_in: bool, paid_by_app: bool
) -> list[dict[str, Any]]:
    texts = ((event, _text(event, names, drop_in, paid_by_app)) for event in _with_earlier_nets(events))
    return [{**event, "text": text, "about": _about(event, names)} for event, text in texts if text]
