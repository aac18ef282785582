"""One table as a spectator sees it."""

from typing import Any

from tables.admin.story import story_lines
from tables.store.event_log import read_events
from tables.store.states import read_table
from tables.view import event_view, table_view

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
