"""The calls for a player's history, limits and account. They return the API's JSON as it is."""

from collections.abc import AsyncGenerator
from typing import Any

from blackjack_api.client.calls.lobby import LobbyCalls, TableT
from blackjack_api.client.sync_adapter import call, series


class TrackingCalls(LobbyCalls[TableT]):
    """Wherever a call takes `filters`, they are since, until, tz and table."""

    @call
    async def stats(self, **filters: Any) -> dict[str, Any]:
        return dict(await self._request("GET", "/me/stats", **filters))

    @series
    def visits(self, **filters: Any) -> AsyncGenerator[dict[str, Any], None]:
        return self._pages("/me/visits", **filters)

    @series
    def days(self, **filters: Any) -> AsyncGenerator[dict[str, Any], None]:
        return self._pages("/me/days", **filters)

    @series
    def hands(self, **filters: Any) -> AsyncGenerator[dict[str, Any], None]:
        return self._pages("/me/hands", **filters)

    @call
    async def mistakes(self) -> list[dict[str, Any]]:
        return list((await self._request("GET", "/me/mistakes"))["results"])

    @call
    async def limits(self) -> dict[str, Any]:
        return dict(await self._request("GET", "/me/limits"))

    @call
    async def set_limits(self, *, key: str | None = None, **limits: Any) -> dict[str, Any]:
        """Set any of loss_per_day, loss_per_week, max_bet and break_until. None removes one."""
        changes = {name: "none" if value is None else value for name, value in limits.items()}
        return dict(await self._request("PUT", "/me/limits", changes, key=key))

    @call
    async def export(self) -> bytes:
        """Return a ZIP file of all that is kept about you."""
        return (await self._send("GET", "/me/export", None, {})).content

    @call
    async def delete_account(self, username: str, *, key: str | None = None) -> None:
        """Delete the account for good. The username confirms it."""
        await self._request("DELETE", "/me", {"confirm": username}, key=key)
