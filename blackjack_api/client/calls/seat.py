"""The calls for playing at a table."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.client.calls.table import ClientT, TableCalls
from blackjack_api.client.errors import ApiError
from blackjack_api.client.results import Amount, as_view
from blackjack_api.client.sync_adapter import call
from blackjack_api.values.app_events import TurnStarted
from blackjack_api.values.ids import PLAYER_HEADER
from blackjack_api.values.views import TableView

_REMEMBERED_KEYS = 10_000


class SeatCalls(TableCalls[ClientT]):
    _joined_by: tuple[str, str] | None = None  # the key of a join that overflowed, and the table that it asked for

    async def _play(self, method: str, action: str, key: str | None, seen: dict[str, Any], **fields: Any) -> TableView:
        """Send a bet or a move. `seen` is the round or turn that it answers.

        A repeat may come with a newer view. It is sent with the first one's round or turn, or the server would take
        it for a different request under the same key.
        """
        client, path = self.client, f"{self.path}/{action}"
        first_seen, name = client._transport.first_seen, (client.token, client._own_headers.get(PLAYER_HEADER), key)
        is_first = key is not None and name not in first_seen
        if key is not None:
            seen = first_seen.setdefault(name, seen)
            if len(first_seen) > _REMEMBERED_KEYS:
                first_seen.popitem(last=False)
        try:
            if method == "DELETE":
                return as_view(await client._request(method, path, key=key, **seen | fields))
            return as_view(await client._request(method, path, seen | fields, key=key))
        except ApiError as error:
            if is_first and error.status < 500 and not error.final:  # the key is still free, for a newer view too
                first_seen.pop(name, None)
            raise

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
        return await self._play("POST", "bet", key, {"round": seen and seen.round}, client_seed=client_seed, **fields)

    @call
    async def take_back(
        self, seen: TableView | None = None, seat: int | None = None, *, key: str | None = None
    ) -> TableView:
        """Take your bet back before the deal. At a hot-seat table without `seat`, it is the last seat's bet."""
        return await self._play("DELETE", "bet", key, {"round": seen and seen.round}, seat=seat)

    @call
    async def again(
        self, seen: TableView | None = None, *, pay: Amount | None = None, key: str | None = None
    ) -> TableView:
        return await self._play("POST", "again", key, {"round": seen and seen.round}, pay=pay)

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
        return await self._play("POST", action, key, {"turn": turn}, pay=pay, **fields)

    @call
    async def renew_invite(self, *, key: str | None = None) -> str:
        """Replace the invite, and return the new link. The old one stops working."""
        return self._link_in(await self._post("invite", key))

    @call
    async def review(self, number: int) -> dict[str, Any]:
        """Return what your decisions in a settled round cost."""
        return dict(await self.client._request("GET", f"{self.path}/rounds/{number}/review"))
