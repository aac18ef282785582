"""The calls that an app makes with its key."""

import math
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import quote

import msgspec

from blackjack_api.client.calls.lobby import LobbyCalls, TableT
from blackjack_api.client.results import (
    Adjustment,
    Amount,
    AppEvent,
    AppPlayer,
    EventPage,
    Transfer,
    UserToken,
    as_event,
)
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.ids import PLAYER_HEADER, parse_external_id

UserT = TypeVar("UserT")
ExternalId = str | int
Cursor = int | Literal["latest"] | None
MAX_WAIT_SECONDS = 30


def checked_id(external_id: ExternalId) -> str:
    if not isinstance(external_id, ExternalId):  # or every user whose id is missing would be the one player "None"
        raise TypeError("An external id is a string or an integer.")
    return parse_external_id(str(external_id))


def _path_of(external_id: ExternalId, collection: str = "players") -> str:
    # Dots are escaped too, since "." and ".." would be resolved as in a file's path.
    return f"/app/{collection}/" + quote(checked_id(external_id), safe="").replace(".", "%2E")


class AppCalls(LobbyCalls[TableT], Generic[TableT, UserT]):
    _user_type: Callable[..., UserT]

    def act_for(self, external_id: ExternalId) -> UserT:
        """Return a client that acts as this user. It shares the app's connections, and needs no closing."""
        headers = self._own_headers | {PLAYER_HEADER: checked_id(external_id)}
        return self._user_type(self.url, self.token, patience=self.patience, headers=headers, _shared=self._transport)

    @call
    async def settings(self) -> dict[str, Any]:
        return dict(await self._request("GET", "/app"))

    @call
    async def change_settings(self, *, key: str | None = None, **settings: Any) -> dict[str, Any]:
        """Change settings such as currency, whole_amounts or users_may, and return them all."""
        return dict(await self._request("PATCH", "/app", settings, key=key))

    @call
    async def put_table(
        self, external_id: ExternalId, name: str, *, group: str | None = None, key: str | None = None, **fields: Any
    ) -> TableT:
        """Open or change the table that you know by this id. `fields` are variant and rules.

        What you leave out stays as it is. An empty `group` shows the table to all your users again.
        """
        body = {"name": name, "group": group, **fields}
        return self.table((await self._request("PUT", _path_of(external_id, "tables"), body, key=key))["id"])

    @call
    async def put_player(
        self,
        external_id: ExternalId,
        *,
        display_name: str | None = None,
        groups: Iterable[str] | None = None,
        key: str | None = None,
    ) -> AppPlayer:
        """Create the player, or change the fields that you give."""
        names = groups if groups is None else [groups] if isinstance(groups, str) else list(groups)
        body = {"display_name": display_name, "groups": names}
        return msgspec.convert(await self._request("PUT", _path_of(external_id), body, key=key), AppPlayer)

    @call
    async def get_player(self, external_id: ExternalId) -> AppPlayer:
        return msgspec.convert(await self._request("GET", _path_of(external_id)), AppPlayer)

    @series
    async def players(self, group: str | None = None) -> AsyncGenerator[AppPlayer, None]:
        async for each in self._pages("/app/players", limit=200, group=group):
            yield msgspec.convert(each, AppPlayer)

    @call
    async def delete_player(self, external_id: ExternalId, *, key: str | None = None) -> None:
        await self._request("DELETE", _path_of(external_id), key=key)

    async def _move_chips(self, path: str, body: dict[str, Any], key: str | None) -> Any:
        response = await self._send("POST", path, body, {}, key=key)
        return response.json() | {"replayed": "Idempotent-Replayed" in response.headers}

    @call
    async def adjust(
        self,
        external_id: ExternalId,
        amount: Amount | None = None,
        reason: str | None = None,
        *,
        to: Amount | None = None,
        key: str | None = None,
    ) -> Adjustment:
        """Credit or debit a bankroll by `amount`, or set it `to` a figure. The server requires a `reason`."""
        body = {"amount": amount, "to": to, "reason": reason}
        return msgspec.convert(await self._move_chips(f"{_path_of(external_id)}/adjustments", body, key), Adjustment)

    @call
    async def transfer(
        self, sender: ExternalId, receiver: ExternalId, amount: Amount, reason: str, *, key: str | None = None
    ) -> Transfer:
        """Move chips from one user's bankroll to another's, in one step."""
        body = {"from": checked_id(sender), "to": checked_id(receiver), "amount": amount, "reason": reason}
        return msgspec.convert(await self._move_chips("/app/transfers", body, key), Transfer)

    @call
    async def cancel_payment(self, external_id: ExternalId, payment_key: str) -> bool:
        """Return whether the paid request with this key was accepted. If not, it never will be, so refund it."""
        outcome = await self._request("POST", f"{_path_of(external_id)}/cancel-payment", {"key": payment_key})
        return bool(outcome["accepted"])

    @call
    async def mint_token(self, external_id: ExternalId, seconds: int | None = None) -> UserToken:
        """Make a token for the user's own browser or phone, which must never have the key."""
        data = await self._request("POST", f"{_path_of(external_id)}/tokens", {"seconds": seconds})
        return msgspec.convert(data, UserToken)

    async def _read_feed(self, patience: float, **query: float | str | None) -> EventPage:
        page = (await self._send("GET", "/app/events", None, query, patience=patience)).json()
        return EventPage([as_event(each) for each in page["results"]], page["last"])

    @call
    async def events(self, after: Cursor = None, *, wait: float | None = None, limit: int | None = None) -> EventPage:
        """Read one page of the feed. After "latest" it is empty, and its `last` is the present cursor."""
        return await self._read_feed(self.patience, after=after, wait=wait, limit=limit)

    @series
    async def follow(self, after: Cursor = None, *, patience: float = math.inf) -> AsyncGenerator[AppEvent, None]:
        """Yield events for ever, through outages of up to `patience` seconds. Store an `id` to resume after it."""
        while True:
            page = await self._read_feed(patience, after=after, wait=MAX_WAIT_SECONDS)
            for event in page.results:
                yield event
            after = page.last
