"""One table as a spectator sees it, with its events as lines for an operator to read."""

from collections.abc import Iterable, Mapping
from typing import Any

from tables.presenters.narration import describe
from tables.presenters.table_view import event_view, table_view
from tables.store.states import read_events, read_table


def story_lines(events: Iterable[Mapping[str, Any]], names: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{**event, "text": text, "time": event["at"][11:23]} for event in events if (text := describe(event, names))]


RECENT_EVENTS = 40


def live_context(table_id: str) -> dict[str, Any]:
    snapshot = read_table(table_id)
    state, view = snapshot.state, table_view(snapshot, None)
    events = [event_view(event, None) for event in read_events(table_id, state.version - RECENT_EVENTS, state.version)]
    # An earlier event may be about someone who sat there before, so seats go by number.
    lines = story_lines(events, {})
    return {
        "view": view,
        "seconds_left": None if state.deadline is None else round((state.deadline - snapshot.now) / 1000),
        "lines": lines[::-1],
    }
