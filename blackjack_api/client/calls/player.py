"""What a player does away from a table."""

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
    async def register(self, username: str, password: str | None = None, *, bot: bool = False) -> None:
        body = {"username": username, "password": password, "bot": bot or None}
        self.token = (await self._ask("POST", "/players", body))["token"]

    @call
    async def sign_in(self, username: str, password: str) -> None:
        self.token = (await self._ask("POST", "/tokens", {"username": username, "password": password}))["token"]

    @call
    async def me(self) -> dict[str, Any]:
        return dict(await self._ask("GET", "/me"))

    @call
    async def set_display_name(self, name: str) -> str:
        """Returns the name that others now see. An empty one goes back to the username."""
        return str((await self._ask("PATCH", "/me", {"display_name": name}))["display_name"])

    @call
    async def turns(self, wait: float | None = None, *, bets: bool = False) -> list[TableView]:
        """The views in which you are awaited. With `bets`, also those in which you could place the first bet."""
        answer = await self._ask("GET", "/me/turns", wait=wait, bets=bets or None)
        return [as_view(each) for each in answer["results"]]

    def own_table(self) -> TableT:
        """`@me`, where a bet comes from your bankroll and is dealt at once. There is no join, leave or top-up."""
        return self.table(ME)

    def table_at(self, link: str | TableLink) -> TableT:
        """The table that a link names. It must be on this client's server: `Client(link)` makes a client for it."""
        if not (found := find_link(str(link))):
            raise ValueError("That is no link to a table.")
        if found.server != self.url:
            raise ValueError(f"That link is for {found.server}, and this client is for {self.url}.")
        return self.table(found.table, found.invite)

    @call
    async def open_private_table(
        self, name: str, like: str | None = None, rules: Mapping[str, Any] | None = None
    ) -> TableT:
        """A table for friends, with the game of the listed table `like`. Give them its `link()`."""
        return await self._open_table(name, private=True, like=like, rules=rules)
