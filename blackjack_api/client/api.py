"""The API's calls, by name."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Self
from urllib.parse import quote

import msgspec

from blackjack_api.client.connection import Connection, Frame
from tables.presenters.types import TableSummary, TableView

Amount = str | int | Decimal


def as_view(data: dict[str, Any]) -> TableView:
    """A view from its JSON. Its `rules` stay a dictionary."""
    return msgspec.convert(data, TableView)


class Client(Connection):
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def register(self, username: str, password: str | None = None, *, bot: bool = False) -> None:
        body = {"username": username, "password": password, "bot": bot or None}
        self.token = self.request("POST", "/players", body)["token"]

    def sign_in(self, username: str, password: str) -> None:
        self.token = self.request("POST", "/tokens", {"username": username, "password": password})["token"]

    def me(self) -> dict[str, Any]:
        return dict(self.request("GET", "/me"))

    def tables(self) -> list[TableSummary]:
        return [msgspec.convert(item, TableSummary) for item in self.pages("/tables")]

    def table(self, table_id: str) -> "RemoteTable":
        return RemoteTable(self, table_id)

    def open_table(self, name: str, **fields: Any) -> "RemoteTable":
        """`fields` are those of POST /tables: practice, variant, rules, script, players, dealer, buy_in."""
        return self.table(self.request("POST", "/tables", {"name": name, **fields})["id"])


class RemoteTable:
    """Pass the view that you decided on as `seen`: if the table has moved on, you get `stale_turn`."""

    def __init__(self, client: Client, table_id: str) -> None:
        self.client = client
        self.id = table_id
        self.path = f"/tables/{quote(table_id.strip(), safe='')}"

    def _post(self, action: str, **body: Any) -> TableView:
        return as_view(self.client.request("POST", f"{self.path}/{action}", body))

    def view(self, wait: float | None = None) -> TableView:
        """With `wait`, the answer comes once you have an action, or after that many seconds."""
        return as_view(self.client.request("GET", self.path, wait=wait))

    def join(self, buy_in: Amount | None = None, **fields: Any) -> TableView:
        """`fields` are seat, client_seed and dealer."""
        return self._post("join", buy_in=buy_in, **fields)

    def leave(self) -> TableView:
        return self._post("leave")

    def top_up(self, amount: Amount, seat: int | None = None) -> TableView:
        return self._post("top-up", amount=amount, seat=seat)

    def bet(self, amount: Amount, seen: TableView | None = None, seat: int | None = None) -> TableView:
        return self._post("bet", amount=amount, round=seen.round if seen else None, seat=seat)

    def again(self, seen: TableView | None = None) -> TableView:
        return self._post("again", round=seen.round if seen else None)

    def move(self, action: str, seen: TableView | None = None, **fields: Any) -> TableView:
        """`fields` are amount for a buy, take for insurance, and seat at a hot-seat table."""
        return self._post(action, turn=seen.turn.id if seen and seen.turn else None, **fields)

    def read(self, part: str) -> dict[str, Any]:
        """Such as "advice", "odds", "rounds/3" or "shoes/1"."""
        return dict(self.client.request("GET", f"{self.path}/{part}"))

    def all(self, part: str) -> Iterator[dict[str, Any]]:
        """The "rounds" or the "shoes", newest first."""
        return self.client.pages(f"{self.path}/{part}", limit=200)

    def stream(self, after: int | None = None, *, views: bool = False) -> Iterator[Frame]:
        return self.client.frames(f"{self.path}/stream", after, views=views)
