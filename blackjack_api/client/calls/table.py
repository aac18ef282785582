"""The calls for watching a table and for running one."""

from collections.abc import AsyncGenerator
from typing import Any, Generic, TypeVar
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
        self.id = table_id
        self._has_joined = False

    @property
    def path(self) -> str:
        return f"/tables/{quote(self.id.strip(), safe='@')}"

    @property
    def _invite_query(self) -> dict[str, Any]:
        """The invite as a query, until the join. A member needs none, and a proxy may log a URL that has one."""
        return {} if self._has_joined else {"invite": self.invite}

    async def _post(self, action: str, key: str | None = None, **body: Any) -> TableView:
        return as_view(await self.client._request("POST", f"{self.path}/{action}", body, key=key))

    async def _view(self, wait: float | None = None) -> TableView:
        """Read the view. With `wait`, it comes once you have an action, or after that many seconds."""
        return as_view(await self.client._request("GET", self.path, wait=wait, **self._invite_query))

    view = call(_view)

    async def _change(self, *, key: str | None = None, **fields: Any) -> TableView:
        """Change name, rules or status, as the owner or staff; or like and client_seed at your own table."""
        return as_view(await self.client._request("PATCH", self.path, fields, key=key))

    change = call(_change)

    @call
    async def pause(self, *, key: str | None = None) -> TableView:
        return await self._change(status="paused", key=key)

    @call
    async def resume(self, *, key: str | None = None) -> TableView:
        return await self._change(status="open", key=key)

    @call
    async def delete(self, *, key: str | None = None) -> None:
        await self.client._request("DELETE", self.path, key=key)

    @call
    async def members(self) -> list[dict[str, str]]:
        """Return a private table's members, each with `player` and `display_name`."""
        return list((await self.client._request("GET", f"{self.path}/members"))["results"])

    @call
    async def kick(self, username: str, *, key: str | None = None) -> TableView:
        """Remove a player. An app may give an external id for the username."""
        return await self._post("kick", key, player=username)

    @call
    async def link(self) -> str:
        """Return the link to share. For a private table's owner, it has the present invite."""
        return self._link_in(await self._view())

    @call
    async def stream_ticket(self) -> str:
        """Return a URL at which a page on another origin can follow this table as you, with an `EventSource`."""
        ticket = await self.client._request("POST", f"{self.path}/stream-ticket", self._invite_query)
        return str(ticket["url"])

    def _link_in(self, view: TableView) -> str:
        return str(TableLink(self.client.url, view.id, view.invite or None))

    @call
    async def read(self, part: str, **query: Any) -> dict[str, Any]:
        """Read a path below the table, such as "advice", "odds", "events", "rounds/3" or "shoes/1"."""
        return dict(await self.client._request("GET", f"{self.path}/{part}", **self._invite_query | query))

    @series
    def all(self, part: str) -> AsyncGenerator[dict[str, Any], None]:
        """Yield all the "rounds" or all the "shoes", newest first."""
        return self.client._pages(f"{self.path}/{part}", limit=200, **self._invite_query)

    @series
    def stream(self, after: int | None = None, *, views: bool = False) -> AsyncGenerator[Frame, None]:
        """Yield the table's events. It raises `not_found` if you lose your access to a private table."""
        return self.client._frames(f"{self.path}/stream", after, views=views, **self._invite_query)
