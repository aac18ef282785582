"""The API's responses as typed values. Money is a string with two decimals."""

from decimal import Decimal
from typing import Any, get_args

import msgspec
from msgspec import Struct

from blackjack_api.values.app_events import AppEventData
from blackjack_api.values.views import TableView

Amount = str | int | Decimal
_EVENT_DATA_BY_TYPE = {kind.TYPE: kind for kind in get_args(AppEventData)}


class AppPlayer(Struct):
    """One of an app's users. Views name them by `username`."""

    external_id: str
    username: str
    display_name: str
    groups: list[str]
    bankroll: str
    in_play: str


class Adjustment(Struct):
    """A credit or debit. If `replayed`, an earlier request with this key made it, and `bankroll` is as of then."""

    external_id: str
    amount: str
    reason: str
    bankroll: str
    replayed: bool


class Transfer(Struct):
    """Chips that went from one user to another. If `replayed`, an earlier request with this key moved them."""

    sender: str = msgspec.field(name="from")
    receiver: str = msgspec.field(name="to")
    amount: str
    reason: str
    from_bankroll: str
    to_bankroll: str
    replayed: bool


class UserToken(Struct):
    """A user's own credential. `link` signs them into the built-in pages, once."""

    token: str
    expires_at: str
    link: str | None = None

    def __repr__(self) -> str:
        return f"UserToken(expires_at={self.expires_at!r})"  # so that no log gets the token


class AppEvent(Struct):
    """An event in an app's feed. `id` is the cursor to resume after. `data` of an unknown type is a dictionary."""

    id: int
    type: str
    at: str
    data: AppEventData | dict[str, Any]


class EventPage(Struct):
    """A page of an app's feed, oldest first. Ask next for the events after `last`."""

    results: list[AppEvent]
    last: int


def plain_text(value: object) -> str:
    """Write a value that JSON lacks. A Decimal loses its exponent and its trailing zeros, and is never rounded."""
    if not isinstance(value, Decimal):
        return str(value)
    if value.is_zero():
        return "0"
    if abs(value.adjusted()) > 100:  # no amount, and it could take gigabytes to write out
        return str(value)
    text = f"{value:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def as_view(data: dict[str, Any]) -> TableView:
    """Convert a view's JSON. Its `rules` stay a dictionary."""
    return msgspec.convert(data, TableView)


def as_event(event: dict[str, Any]) -> AppEvent:
    """Convert the JSON of an app's event, from the feed or a webhook."""
    data = msgspec.convert(event["data"], _EVENT_DATA_BY_TYPE.get(event["type"], dict))
    return AppEvent(event["id"], event["type"], event["at"], data)
