"""The API's answers as typed values. Money is a string with two decimals."""

from decimal import Decimal
from typing import Any, get_args

import msgspec
from msgspec import Struct

from blackjack_api.values.app_events import AppEventData
from blackjack_api.values.views import TableView

Amount = str | int | Decimal
_NEWS_BY_TYPE = {news.TYPE: news for news in get_args(AppEventData)}


class AppPlayer(Struct):
    """One of an app's users. Views name them by `username`."""

    external_id: str
    username: str
    display_name: str
    groups: list[str]
    bankroll: str
    in_play: str


class Adjustment(Struct):
    """If `replayed`, an earlier request with this key made it, and `bankroll` is what the player had after that."""

    external_id: str
    amount: str
    reason: str
    bankroll: str
    replayed: bool


class UserToken(Struct):
    token: str
    expires_at: str

    def __repr__(self) -> str:
        return f"UserToken(expires_at={self.expires_at!r})"  # so that no log gets the token


class AppEvent(Struct):
    """`id` is the cursor to go on after. For a type that this client does not know, `data` stays a dictionary."""

    id: int
    type: str
    at: str
    data: AppEventData | dict[str, Any]


class EventPage(Struct):
    """Events, oldest first. Ask next for those after `last`."""

    results: list[AppEvent]
    last: int


def as_view(data: dict[str, Any]) -> TableView:
    """A view from its JSON. Its `rules` stay a dictionary."""
    return msgspec.convert(data, TableView)


def as_event(event: dict[str, Any]) -> AppEvent:
    """An app's event from its JSON, as the feed or a webhook gives it."""
    data = msgspec.convert(event["data"], _NEWS_BY_TYPE.get(event["type"], dict))
    return AppEvent(event["id"], event["type"], event["at"], data)
