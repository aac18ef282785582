"""Encoding events and views as the frames of a server-sent event stream."""

from collections.abc import Mapping
from functools import cached_property

import msgspec

from blackjack_api.values.views import TableView
from tables.live.services.patches import view_patch
from tables.play.presenters.table_view import event_view, personal_view, public_view
from tables.play.store.states import LoggedEvent, Snapshot

KEEP_ALIVE = b": still here\n\n"


def _frame(event_id: int, name: str, data: object) -> bytes:
    # JSON has no raw line break, so nothing that a player wrote can end the frame.
    return b"id: %d\nevent: %b\ndata: %b\n\n" % (event_id, name.encode(), msgspec.json.encode(data))


def snapshot_frame(view: TableView) -> bytes:
    return _frame(view.version, "snapshot", view)


class FramedView:
    """A view that caches its frames, so that all who have it share one encoding."""

    def __init__(self, view: TableView) -> None:
        self.view = view
        # By the id of the earlier view, which is kept too, since Python may reuse the id of one that is freed.
        self._patches: dict[int, tuple[TableView, bytes]] = {}

    @cached_property
    def whole(self) -> bytes:
        return snapshot_frame(self.view)

    def patch_from(self, earlier: TableView) -> bytes:
        if id(earlier) not in self._patches:
            patch = view_patch(earlier, self.view)
            frame = self.whole if patch is None else _frame(self.view.version, "patch", patch)
            self._patches[id(earlier)] = earlier, frame
        return self._patches[id(earlier)][1]


class SharedViews:
    """The views of one snapshot. Their public part is built once, and viewers who see the same thing share a view.

    `bet_limits` has, by player, the most that their own limits let them bet.
    """

    def __init__(self, snapshot: Snapshot, bet_limits: Mapping[int, int | None]) -> None:
        self._snapshot, self._bet_limits = snapshot, bet_limits
        self._views: dict[object, FramedView] = {}

    @cached_property
    def _public(self) -> TableView:
        return public_view(self._snapshot)

    @cached_property
    def _with_own_view(self) -> set[int | None]:
        """Visitors, and everyone about whom the snapshot says anything: a place, a last result or a bankroll."""
        state = self._snapshot.state
        players = (each.player for group in (state.everyone, state.queue, state.recent_players) for each in group)
        return {None, state.owner, *players, *state.bankrolls}

    def for_viewer(self, viewer: int | None, tenant: int | None) -> FramedView:
        is_outsider = tenant != self._snapshot.state.app
        audience = viewer if viewer in self._with_own_view else "outsider" if is_outsider else "signed in"
        if audience not in self._views:
            room = None if viewer is None else self._bet_limits.get(viewer)
            view = personal_view(self._public, self._snapshot, viewer, room, is_outsider=is_outsider)
            self._views[audience] = FramedView(view)
        return self._views[audience]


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
