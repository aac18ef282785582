"""Watching a table, and running one."""

import copy
from collections.abc import AsyncGenerator
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

from blackjack_api.client.addresses import TableLink
from blackjack_api.client.connection import Connection, Frame
from blackjack_api.client.results import as_view
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.views import TableView

ClientT = TypeVar("ClientT", bound=Connection)


class TableCalls(Generic[ClientT]):
    def __init__(self, client: ClientT, table_id: str, invite: str | None = None) -> None:
        self.client = client
        self.invite = invite
        self._has_joined = False
        self._point_at(table_id)

    def _point_at(self, table_id: str) -> None:
        self.id = table_id
        self.path = f"/tables/{quote(table_id.strip(), safe='@')}"

    @property
    def _watching(self) -> dict[str, Any]:
        """A member needs no invite, and a proxy may log a URL that has one."""
        return {} if self._has_joined else {"invite": self.invite}

    def through(self, client: ClientT) -> Self:
        """The same table for another client of the same player, such as one in another thread."""
        twin = copy.copy(self)
        twin.client = client
        return twin

    async def _post(self, action: str, **body: Any) -> TableView:
        return as_view(await self.client._ask("POST", f"{self.path}/{action}", body))

    async def _view(self, wait: float | None = None) -> TableView:
        """With `wait`, the answer comes once you have an action, or after that many seconds."""
        return as_view(await self.client._ask("GET", self.path, wait=wait, **self._watching))

    view = call(_view)

    async def _change(self, **fields: Any) -> TableView:
        """`fields` are name, rules and status, for the owner or staff; at your own table, like and client_seed."""
        return as_view(await self.client._ask("PATCH", self.path, fields))

    change = call(_change)

    @call
    async def pause(self) -> TableView:
        return await self._change(status="paused")

    @call
    async def resume(self) -> TableView:
        return await self._change(status="open")

    @call
    async def delete(self) -> None:
        await self.client._ask("DELETE", self.path)

    @call
    async def kick(self, username: str) -> TableView:
        """An app may give an external id instead."""
        return await self._post("kick", player=username)

    @call
    async def link(self) -> str:
        """The link for people. For a private table's owner, it has the present invite."""
        return self._link_in(await self._view())

    def _link_in(self, view: TableView) -> str:
        return str(TableLink(self.client.url, view.id, view.invite or None))

    @call
    async def read(self, part: str, **query: Any) -> dict[str, Any]:
        """Such as "advice", "odds", "events", "rounds/3" or "shoes/1"."""
        return dict(await self.client._ask("GET", f"{self.path}/{part}", **self._watching | query))

    @series
    def all(self, part: str) -> AsyncGenerator[dict[str, Any], None]:
        """The "rounds" or the "shoes", newest first."""
        return self.client._pages(f"{self.path}/{part}", limit=200, **self._watching)

    @series
    def stream(self, after: int | None = None, *, views: bool = False) -> AsyncGenerator[Frame, None]:
        """It ends with `not_found` if you lose your access to a private table."""
        return self.client._frames(f"{self.path}/stream", after, views=views, **self._watching)
