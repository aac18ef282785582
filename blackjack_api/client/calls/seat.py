"""The calls for playing at a table."""

from collections.abc import AsyncGenerator, Mapping
from typing import Any

from blackjack_api.client.calls.table import ClientT, TableCalls
from blackjack_api.client.results import Amount, as_view
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.app_events import TurnStarted
from blackjack_api.values.views import TableView

_WAIT_SECONDS = 10


class SeatCalls(TableCalls[ClientT]):
    _joined_by: tuple[str, str] | None = None  # the key of a join that overflowed, and the table that it asked for

    @call
    async def join(self, buy_in: Amount | None = None, *, key: str | None = None, **fields: Any) -> TableView:
        """Take a seat. `fields` are seat, client_seed, dealer, invite and overflow, which may move this to a copy."""
        if self._joined_by and self._joined_by[0] == key:
            self.id = self._joined_by[1]
        view = await self._post("join", key, buy_in=buy_in, **{"invite": self.invite} | fields)
        self._has_joined = True
        if fields.get("overflow"):
            self._joined_by, self.id = (key, self.id) if key else None, view.id
        return view

    @call
    async def leave(self, *, key: str | None = None) -> TableView:
        return await self._post("leave", key)

    @call
    async def top_up(self, amount: Amount, seat: int | None = None, *, key: str | None = None) -> TableView:
        return await self._post("top-up", key, amount=amount, seat=seat)

    @call
    async def bet(
        self,
        amount: Amount,
        seen: TableView | None = None,
        seat: int | None = None,
        *,
        boxes: int = 1,
        side: Mapping[str, Amount] | None = None,
        client_seed: str | None = None,
        pay: Amount | None = None,
        key: str | None = None,
    ) -> TableView:
        """Place a bet. Each box gets `amount`, which may be "max", and the side bets, which are given by name."""
        fields = {"amount": amount, "seat": seat, "boxes": boxes, "side": dict(side) if side else None, "pay": pay}
        return await self._post("bet", key, round=seen and seen.round, client_seed=client_seed, **fields)

    @call
    async def take_back(
        self, seen: TableView | None = None, seat: int | None = None, *, key: str | None = None
    ) -> TableView:
        """Take your bet back before the deal. At a hot-seat table without `seat`, it is the last seat's bet."""
        query = {"round": seen and seen.round, "seat": seat}
        return as_view(await self.client._request("DELETE", f"{self.path}/bet", key=key, **query))

    @call
    async def again(
        self, seen: TableView | None = None, *, pay: Amount | None = None, key: str | None = None
    ) -> TableView:
        return await self._post("again", key, round=seen and seen.round, pay=pay)

    @call
    async def move(
        self,
        action: str,
        seen: TableView | TurnStarted | None = None,
        *,
        pay: Amount | None = None,
        key: str | None = None,
        **fields: Any,
    ) -> TableView:
        """Make a move. `fields` are amount for a buy or a move for less, take for insurance, and seat in hot-seat.

        `seen` may be the feed's `TurnStarted`, since at a drop-in table the deal comes after the bet's response.
        """
        turn = seen.turn if isinstance(seen, TurnStarted) else seen.turn.id if seen and seen.turn else None
        return await self._post(action, key, **{"turn": turn, "pay": pay} | fields)

    @series
    async def turns(self) -> AsyncGenerator[TableView, None]:
        """Yield the view whenever you can bet or move, until you have no place here or the table has closed."""
        wait = None  # not on the first read, since a long poll does not notice a seat that was lost before it began
        while (you := (view := await self._view(wait)).you) is not None:
            if you.actions:
                yield view
            elif (you.seat is None and you.queue_position is None) or (view.status == "closed" and not view.turn):
                return
            wait = None if you.actions else _WAIT_SECONDS

    @call
    async def renew_invite(self, *, key: str | None = None) -> str:
        """Replace the invite, and return the new link. The old one stops working."""
        return self._link_in(await self._post("invite", key))

    @call
    async def review(self, number: int) -> dict[str, Any]:
        """Return what your decisions in a settled round cost."""
        return dict(await self.client._request("GET", f"{self.path}/rounds/{number}/review"))
