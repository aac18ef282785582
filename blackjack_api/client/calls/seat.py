"""Playing at a table."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.client.calls.table import ClientT, TableCalls
from blackjack_api.client.results import Amount, as_view
from blackjack_api.client.sync_adapter import call
from blackjack_api.values.views import TableView


class SeatCalls(TableCalls[ClientT]):
    @call
    async def join(self, buy_in: Amount | None = None, **fields: Any) -> TableView:
        """`fields` are seat, client_seed, dealer, invite and overflow. After an overflow, this is the copy."""
        view = await self._post("join", buy_in=buy_in, **{"invite": self.invite} | fields)
        self._has_joined = True
        if fields.get("overflow"):
            self._point_at(view.id)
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
        """Each box gets `amount`, which may be "max", and the side bets, which are given by name."""
        spread = {"boxes": None if boxes == 1 else boxes, "side": dict(side) if side else None}  # 0.1.0 has neither
        return await self._post("bet", amount=amount, round=seen.round if seen else None, seat=seat, **spread)

    @call
    async def take_back(self, seen: TableView | None = None, seat: int | None = None) -> TableView:
        """Takes your bet back before the deal. At a hot-seat table without `seat`, that is the last one's."""
        which = {"round": seen.round if seen else None, "seat": seat}
        return as_view(await self.client._ask("DELETE", f"{self.path}/bet", **which))

    @call
    async def again(self, seen: TableView | None = None) -> TableView:
        return await self._post("again", round=seen.round if seen else None)

    @call
    async def move(self, action: str, seen: TableView | None = None, **fields: Any) -> TableView:
        """`fields` are amount for a buy or a move for less, take for insurance, and seat at a hot-seat table."""
        return await self._post(action, turn=seen.turn.id if seen and seen.turn else None, **fields)

    @call
    async def renew_invite(self) -> str:
        """Returns the new link. The old one stops working."""
        return self._link_in(await self._post("invite"))

    @call
    async def review(self, number: int) -> dict[str, Any]:
        """What your decisions in a settled round cost."""
        return dict(await self.client._ask("GET", f"{self.path}/rounds/{number}/review"))
