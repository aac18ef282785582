"""A player's history, limits and account. Answers are as the API gives them."""

from collections.abc import AsyncGenerator
from typing import Any

from blackjack_api.client.calls.lobby import LobbyCalls, TableT
from blackjack_api.client.sync_adapter import call, series


class TrackingCalls(LobbyCalls[TableT]):
    """`filters` are since, until, tz and table."""

    @call
    async def stats(self, **filters: Any) -> dict[str, Any]:
        return dict(await self._ask("GET", "/me/stats", **filters))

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
        return list((await self._ask("GET", "/me/mistakes"))["results"])

    @call
    async def limits(self) -> dict[str, Any]:
        return dict(await self._ask("GET", "/me/limits"))

    @call
    async def set_limits(self, **limits: Any) -> dict[str, Any]:
        """Any of loss_per_day, loss_per_week, max_bet and break_until. None removes one."""
        changes = {name: "none" if value is None else value for name, value in limits.items()}
        return dict(await self._ask("PUT", "/me/limits", changes))

    @call
    async def export(self) -> bytes:
        """A ZIP of all that is kept about you."""
        return (await self._exchange("GET", "/me/export", None, {})).content

    @call
    async def delete_account(self, username: str) -> None:
        """For good. The username confirms it."""
        await self._ask("DELETE", "/me", {"confirm": username})
