"""What a view asks the server to wait for. The waiting itself takes no thread."""

from collections.abc import Callable
from typing import Any, NamedTuple

from accounts.players.services.credentials import Credential
from tables.engine.state import State
from tables.play.store.states import Snapshot


class Watcher(NamedTuple):
    table_id: str
    viewer: int | None
    credential: Credential | None
    is_shut_out: Callable[[State[Any]], bool]  # by a kick or a new invite


class Hold(NamedTuple):
    """Ask Django again once the table is `ready`, or after `seconds`."""

    watcher: Watcher
    seconds: float
    ready: Callable[[Snapshot], bool]


class Subscription(NamedTuple):
    """Keep the response open, and add the events after `after`."""

    watcher: Watcher
    after: int
    with_views: bool


class Watch(NamedTuple):
    """Ask Django again when a topic that is no single table has news, for up to `seconds`."""

    topic: str
    stamp: int
    seconds: float
