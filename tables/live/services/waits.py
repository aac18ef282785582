"""What a view asks the server to wait for. The waiting itself takes no thread."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from accounts.players.services.credentials import Credential
from tables.engine.state import State
from tables.play.store.states import Snapshot


class Watcher(NamedTuple):
    table_id: str
    viewer: int | None
    credential: Credential | None
    has_lost_access: Callable[[State[Any]], bool]  # by a kick or a new invite
    expires_at: float = math.inf  # that of a ticket, in seconds since the epoch


class Hold(NamedTuple):
    """A long poll: the server repeats the request once the table is `ready`, or after `seconds`."""

    watcher: Watcher
    seconds: float
    ready: Callable[[Snapshot], bool]


class Subscription(NamedTuple):
    """A stream: the server keeps the response open, and writes the events after `after`."""

    watcher: Watcher
    after: int
    with_views: bool
    with_patches: bool  # each view after the first is sent as its difference from the one before
    keep_alive_seconds: int  # between the comments that show the client that the connection lives


class Watch(NamedTuple):
    """A long poll on a topic (see `store.topics`): the server repeats the request when its `stamp` changes."""

    topic: str
    stamp: int
    seconds: float
