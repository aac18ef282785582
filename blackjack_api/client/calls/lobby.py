"""The calls that players and apps share: tables, games, odds, seasons and the leaderboard."""

from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import msgspec

from blackjack_api.client.addresses import BASE_PATH
from blackjack_api.client.connection import Connection
from blackjack_api.client.results import Amount
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.seasons import Season
from blackjack_api.values.service import ServiceInfo
from blackjack_api.values.variants import Variants
from blackjack_api.values.views import TableSummary

TableT = TypeVar("TableT")


def _listed(cards: Iterable[str]) -> list[str]:
    return [cards] if isinstance(cards, str) else list(cards)  # a string is not taken apart into letters


def _odds_question(variant: str | None, rules: Mapping[str, Any] | None, without: Iterable[str]) -> dict[str, Any]:
    return {"variant": variant, "rules": dict(rules) if rules else None, "without": _listed(without) or None}


class LobbyCalls(Connection, Generic[TableT]):
    _table_type: Callable[[Any, str, str | None], TableT]

    @call
    async def tables(
        self,
        *,
        mine: bool = False,
        practice: bool = False,
        variant: str | None = None,
        status: str | None = None,
        free_seats: bool = False,
        copies: bool = True,
    ) -> list[TableSummary]:
        """Return the listed tables or, with `mine`, those that you own, sit or queue at, or are a member of."""
        flags = {"mine": mine or None, "practice": practice or None, "free_seats": free_seats or None}
        found = self._pages("/tables", variant=variant, status=status, copies=None if copies else False, **flags)
        return [msgspec.convert(item, TableSummary) async for item in found]

    def table(self, table_id: str, invite: str | None = None) -> TableT:
        return self._table_type(self, table_id, invite)

    async def _open_table(self, name: str, *, key: str | None = None, **fields: Any) -> TableT:
        """Open a table. `fields` are those of POST /tables: practice, variant, rules, script, players and so on."""
        return self.table((await self._request("POST", "/tables", {"name": name, **fields}, key=key))["id"])

    open_table = call(_open_table)

    @call
    async def service(self) -> ServiceInfo:
        """Return the site's name, logo and links, its notice, whether it is under maintenance, and the season."""
        return msgspec.convert(await self._request("GET", "/service"), ServiceInfo)

    @call
    async def change_service(self, **changes: Any) -> ServiceInfo:
        """As staff, change name, logo, links, notice or maintenance, with a reason. None removes a logo or notice."""
        body = {
            name: "none" if value is None and name in ("logo", "notice") else value for name, value in changes.items()
        }
        return msgspec.convert(await self._request("PATCH", "/service", body), ServiceInfo)

    @call
    async def variants(self) -> Variants:
        """Return the server's games, with their titles, notes, moves and bonuses, and its side bets."""
        return msgspec.convert(await self._request("GET", "/variants"), Variants)

    @call
    async def odds(
        self, variant: str | None = None, rules: Mapping[str, Any] | None = None, without: Iterable[str] = ()
    ) -> dict[str, Any]:
        """Return the edges and charts of any rules. `without` are the cards that are gone from the shoe."""
        return dict(await self._request("POST", "/odds", _odds_question(variant, rules, without)))

    @call
    async def advice(
        self,
        cards: Iterable[str],
        dealer: Iterable[str],
        variant: str | None = None,
        rules: Mapping[str, Any] | None = None,
        without: Iterable[str] = (),
    ) -> dict[str, Any]:
        """Return the best `action` with these cards against those that the dealer shows, and each move's `ev`."""
        hands = {"cards": _listed(cards), "dealer": _listed(dealer)}
        return dict(await self._request("POST", "/advice", hands | _odds_question(variant, rules, without)))

    @series
    def leaders(self, **board: Any) -> AsyncGenerator[dict[str, Any], None]:
        """Yield the leaderboard, best first.

        `board` is any of period, on, season, since, until, tz, by, min_hands, table, group and around.
        """
        return self._pages("/leaderboard", **board)

    @call
    async def seasons(self) -> list[Season]:
        """Return the seasons, the running one first."""
        return [msgspec.convert(item, Season) async for item in self._pages("/seasons")]

    @call
    async def start_season(self, name: str, bankroll: Amount | None = None, *, key: str | None = None) -> Season:
        """End the running season and start one, as an app or as staff. The bankrolls are set after this returns."""
        body = {"name": name, "bankroll": bankroll}
        return msgspec.convert(await self._request("POST", "/seasons", body, key=key), Season)

    def picture_url(self, hands: Iterable[Iterable[str | None]], dealer: Iterable[str | None] = ()) -> str:
        """Return the public address of a picture of some hands, each a list of cards. None is a card's back."""
        rows = [("dealer", dealer), *(("hand", cards) for cards in hands)]
        query = [(name, ",".join(card or "back" for card in cards)) for name, cards in rows]
        return f"{self.url}{BASE_PATH}/cards/hands.png?{urlencode([each for each in query if each[1]], safe=',')}"
