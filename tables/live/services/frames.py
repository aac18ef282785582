"""Encoding events and views as the frames of a server-sent event stream."""

import msgspec

from tables.play.presenters.table_view import event_view, table_view
from tables.play.store.states import LoggedEvent, Snapshot

KEEP_ALIVE = b": still here\n\n"


def _frame(event_id: int, name: str, data: object) -> bytes:
    # JSON has no raw line break, so nothing that a player wrote can end the frame.
    return b"id: %d\nevent: %b\ndata: %b\n\n" % (event_id, name.encode(), msgspec.json.encode(data))


def snapshot_frame(snapshot: Snapshot, viewer: int | None, room: int | None, is_outsider: bool) -> bytes:
    return _frame(snapshot.state.version, "snapshot", table_view(snapshot, viewer, room, is_outsider=is_outsider))


class FramedEvent:
    """An event that caches its frames, so that viewers who see the same thing share one encoding."""

    __slots__ = ("_frames", "event")

    def __init__(self, event: LoggedEvent) -> None:
        self.event = event
        self._frames: dict[object, bytes] = {}

    def for_viewer(self, viewer: int | None) -> bytes:
        event = self.event
        is_addressed = viewer in (event.secrets or ()) or viewer in (event.offers or ())
        audience = viewer if viewer is None or is_addressed else "signed in"
        if audience not in self._frames:
            self._frames[audience] = _frame(event.number, event.data["type"], event_view(event, viewer))
        return self._frames[audience]
