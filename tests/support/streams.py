"""Reading Server-Sent Events."""

import json
from contextlib import contextmanager


def parse(lines):
    """Yields (name, id, data) for each whole frame."""
    frame = {}
    for line in lines:
        name, _, value = line.partition(": ")
        if line:
            frame[name] = value
            continue
        if "data" in frame:
            yield frame["event"], int(frame["id"]), json.loads(frame["data"])
        frame = {}


@contextmanager
def open_stream(caller, table, query="", last_id=None):
    headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
    headers |= {} if caller.user is None else {"Blackjack-Player": caller.user}
    headers |= {} if last_id is None else {"Last-Event-ID": str(last_id)}
    with caller.transport.stream("GET", f"/api/v1{table}/stream{query}", headers=headers, timeout=20) as response:
        assert (response.headers["Content-Type"], response.headers["X-Accel-Buffering"]) == ("text/event-stream", "no")
        yield parse(response.iter_lines())


def events_through(frames, version):
    events = []
    for name, event_id, data in frames:
        assert (name, event_id) == (data["type"], data["id"])
        events.append(data)
        if event_id >= version:
            break
    return events


def apply_patch(view, patch):
    """Change a view in place as the schema's `ViewPatch` says, and return it."""
    for path, value in patch.items():
        *names, last = path.split("/")[1:]
        parent = view
        for name in names:
            parent = parent[int(name) if isinstance(parent, list) else name]
        if isinstance(parent, list):
            parent[int(last) : int(last) + 1] = [value]
        else:
            parent[last] = value
    return view
