"""The calls that a player makes away from a table."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.client.addresses import TableLink, find_link
from blackjack_api.client.calls.lobby import TableT
from blackjack_api.client.calls.tracking import TrackingCalls
from blackjack_api.client.results import as_view
from blackjack_api.client.sync_adapter import call
from blackjack_api.values.ids import ME
from blackjack_api.values.views import TableView


class PlayerCalls(TrackingCalls[TableT]):
    @call
    async def register(
        self,
        username: str | None = None,
        password: str | None = None,
        *,
        display_name: str | None = None,
        bot: bool = False,
        key: str | None = None,
    ) -> None:
        """Become a new player. Without a username, the server makes one from the display name."""
        body = {"username": username, "password": password, "bot": bot or None}
        body |= {"display_name": display_name} if display_name else {}
        self.token = (await self._request("POST", "/players", body, key=key))["token"]

    @call
    async def sign_in(self, username: str, password: str, code: str | None = None) -> None:
        """Get a new token. Staff who have a second factor also give its `code`."""
        body = {"username": username, "password": password} | ({"code": code} if code else {})
        self.token = (await self._request("POST", "/tokens", body))["token"]

    @call
    async def me(self) -> dict[str, Any]:
        return dict(await self._request("GET", "/me"))

    @call
    async def set_display_name(self, name: str, *, key: str | None = None) -> str:
        """Set the name that others see, and return it. An empty one goes back to the username."""
        return str((await self._request("PATCH", "/me", {"display_name": name}, key=key))["display_name"])

    @call
    async def turns(self, wait: float | None = None, *, bets: bool = False) -> list[TableView]:
        """Return the views in which you are awaited and, with `bets`, those where you could place the first bet."""
        page = await self._request("GET", "/me/turns", wait=wait, bets=bets or None)
        return [as_view(each) for each in page["results"]]

    def own_table(self) -> TableT:
        """Return `@me`, where a bet comes from your bankroll and is dealt at once, with no join or top-up."""
        return self.table(ME)

    def table_at(self, link: str | TableLink) -> TableT:
        """Return the table that a link names. It must be on this client's server, as it is for `Client(link)`."""
        if not (found := find_link(str(link))):
            raise ValueError("That is no link to a table.")
        self._require_own_server(found.server)
        return self.table(found.table, found.invite)

    @call
    async def open_private_table(
        self, name: str, like: str | None = None, rules: Mapping[str, Any] | None = None, *, key: str | None = None
    ) -> TableT:
        """Open a table for friends, with the game of the listed table `like`. Give them its `link()`."""
        return await self._open_table(name, private=True, like=like, rules=rules, key=key)
