"""The calls for playing at a table."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.client.calls.table import ClientT, TableCalls
from blackjack_api.client.results import Amount, as_view
from blackjack_api.client.sync_adapter import call
from blackjack_api.values.views import TableView


class SeatCalls(TableCalls[ClientT]):
    @call
    async def join(self, buy_in: Amount | None = None, **fields: Any) -> TableView:
        """Take a seat. `fields` are seat, client_seed, dealer, invite and overflow, which may move this to a copy."""
        view = await self._post("join", buy_in=buy_in, **{"invite": self.invite} | fields)
        self._has_joined = True
        if fields.get("overflow"):
            self.id = view.id
        return view

    @call
    async def leave(self) -> TableView:
        return await self._post("leave")

    @call
    async def top_up(self, amount: Amount, seat: int | None = None) -> TableView:
        return await self._post("top-up", amount=amount, seat=seat)

    @call
    async def bet(
        self,
        amount: Amount,
        seen: TableView | None = None,
        seat: int | None = None,
        *,
        boxes: int = 1,
        side: Mapping[str, Amount] | None = None,
    ) -> TableView:
        """Place a bet. Each box gets `amount`, which may be "max", and the side bets, which are given by name."""
        side = dict(side) if side else None
        return await self._post("bet", amount=amount, round=seen and seen.round, seat=seat, boxes=boxes, side=side)

    @call
    async def take_back(self, seen: TableView | None = None, seat: int | None = None) -> TableView:
        """Take your bet back before the deal. At a hot-seat table without `seat`, it is the last seat's bet."""
        return as_view(await self.client._request("DELETE", f"{self.path}/bet", round=seen and seen.round, seat=seat))

    @call
    async def again(self, seen: TableView | None = None) -> TableView:
        return await self._post("again", round=seen and seen.round)

    @call
    async def move(self, action: str, seen: TableView | None = None, **fields: Any) -> TableView:
        """Make a move. `fields` are amount for a buy or a move for less, take for insurance, and seat in hot-seat."""
        return await self._post(action, turn=seen.turn.id if seen and seen.turn else None, **fields)

    @call
    async def renew_invite(self) -> str:
        """Replace the invite, and return the new link. The old one stops working."""
        return self._link_in(await self._post("invite"))

    @call
    async def review(self, number: int) -> dict[str, Any]:
        """Return what your decisions in a settled round cost."""
        return dict(await self.client._request("GET", f"{self.path}/rounds/{number}/review"))
