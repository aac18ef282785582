"""The calls that an app makes with its key."""

import math
import re
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import Generic, TypeVar
from urllib.parse import quote

import msgspec

from blackjack_api.client.calls.lobby import LobbyCalls, TableT
from blackjack_api.client.results import Adjustment, Amount, AppEvent, AppPlayer, EventPage, UserToken, as_event
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.ids import PLAYER_HEADER, parse_external_id

UserT = TypeVar("UserT")
ExternalId = str | int
_MAX_WAIT_SECONDS = 30


def _checked(external_id: ExternalId) -> str:
    if not isinstance(external_id, ExternalId):  # or every user whose id is missing would be the one player "None"
        raise TypeError("An external id is a string or an integer.")
    return parse_external_id(str(external_id))


def _path_of(external_id: ExternalId) -> str:
    # Dots are escaped too, since "." and ".." would be resolved as in a file's path.
    return "/app/players/" + quote(_checked(external_id), safe="").replace(".", "%2E")


class AppCalls(LobbyCalls[TableT], Generic[TableT, UserT]):
    _user_type: Callable[..., UserT]

    def act_for(self, external_id: ExternalId) -> UserT:
        """Return a client that acts as this user. It shares the app's connections, and needs no closing."""
        headers = self._own_headers | {PLAYER_HEADER: _checked(external_id)}
        return self._user_type(self.url, self.token, patience=self.patience, headers=headers, _shared=self._transport)

    @call
    async def put_player(
        self, external_id: ExternalId, *, display_name: str | None = None, groups: Iterable[str] | None = None
    ) -> AppPlayer:
        """Create the player, or change the fields that you give."""
        names = groups if groups is None else [groups] if isinstance(groups, str) else list(groups)
        data = await self._request("PUT", _path_of(external_id), {"display_name": display_name, "groups": names})
        return msgspec.convert(data, AppPlayer)

    @call
    async def get_player(self, external_id: ExternalId) -> AppPlayer:
        return msgspec.convert(await self._request("GET", _path_of(external_id)), AppPlayer)

    @series
    async def players(self) -> AsyncGenerator[AppPlayer, None]:
        async for each in self._pages("/app/players", limit=200):
            yield msgspec.convert(each, AppPlayer)

    @call
    async def delete_player(self, external_id: ExternalId) -> None:
        await self._request("DELETE", _path_of(external_id))

    @call
    async def adjust(
        self, external_id: ExternalId, amount: Amount, reason: str, *, key: str | None = None
    ) -> Adjustment:
        """Credit or debit a bankroll. Within 24 hours, calls with the same idempotency `key` have one effect."""
        if key is not None and not re.fullmatch("[ -~]+", key := key.strip()):
            raise ValueError("An idempotency key is printable ASCII, and not empty.")
        body = {"amount": amount, "reason": reason}
        response = await self._send("POST", f"{_path_of(external_id)}/adjustments", body, {}, key=key)
        return msgspec.convert(response.json() | {"replayed": "Idempotent-Replayed" in response.headers}, Adjustment)

    @call
    async def mint_token(self, external_id: ExternalId, seconds: int | None = None) -> UserToken:
        """Make a token for the user's own browser or phone, which must never have the key."""
        data = await self._request("POST", f"{_path_of(external_id)}/tokens", {"seconds": seconds})
        return msgspec.convert(data, UserToken)

    async def _read_feed(self, patience: float, **query: float | None) -> EventPage:
        page = (await self._send("GET", "/app/events", None, query, patience=patience)).json()
        return EventPage([as_event(each) for each in page["results"]], page["last"])

    @call
    async def events(
        self, after: int | None = None, *, wait: float | None = None, limit: int | None = None
    ) -> EventPage:
        """Read one page of the feed."""
        return await self._read_feed(self.patience, after=after, wait=wait, limit=limit)

    @series
    async def follow(self, after: int | None = None, *, patience: float = math.inf) -> AsyncGenerator[AppEvent, None]:
        """Yield events for ever, through outages of up to `patience` seconds. Store an `id` to resume after it."""
        while True:
            page = await self._read_feed(patience, after=after, wait=_MAX_WAIT_SECONDS)
            for event in page.results:
                yield event
            after = page.last
