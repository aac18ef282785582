"""The calls for finding, running and playing tournaments."""

from collections.abc import AsyncGenerator, Callable
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import msgspec

from blackjack_api.client.addresses import TournamentLink, find_tournament_link
from blackjack_api.client.calls.lobby import LobbyCalls, TableT
from blackjack_api.client.connection import Connection
from blackjack_api.client.results import as_view
from blackjack_api.client.sync_adapter import call, series
from blackjack_api.values.tournaments import StandingView, TournamentView

TournamentT = TypeVar("TournamentT")
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 4.0
_MAX_PAGE_SIZE = 200


def has_ended(tournament: TournamentView) -> bool:
    return tournament.status in ("finished", "cancelled")


class TournamentListCalls(Connection, Generic[TournamentT]):
    _tournament_type: Callable[[Any, str, str | None], TournamentT]

    @series
    async def tournaments(
        self, *, status: str | None = None, mine: bool = False
    ) -> AsyncGenerator[TournamentView, None]:
        """Yield the public tournaments and your own, newest first. `status` may also be "unfinished"."""
        async for each in self._pages("/tournaments", status=status, mine=mine or None):
            yield msgspec.convert(each, TournamentView)

    def tournament(self, tournament_id: str, invite: str | None = None) -> TournamentT:
        return self._tournament_type(self, tournament_id, invite)

    def tournament_at(self, link: str | TournamentLink) -> TournamentT:
        """Return the tournament that a link names. It must be on this client's server."""
        if not (found := find_tournament_link(str(link))):
            raise ValueError("That is no link to a tournament.")
        self._require_own_server(found.server)
        return self.tournament(found.tournament, found.invite)

    @call
    async def open_tournament(self, name: str, *, key: str | None = None, **fields: Any) -> TournamentT:
        """Open a tournament, without entering it. `fields` are those of POST /tournaments, such as private."""
        return self.tournament((await self._request("POST", "/tournaments", {"name": name, **fields}, key=key))["id"])


class TournamentCalls(Generic[TableT]):
    def __init__(self, client: LobbyCalls[TableT], tournament_id: str, invite: str | None = None) -> None:
        if not tournament_id.strip():  # the path would be that of the list
            raise ValueError("Give a tournament's id.")
        self.client = client
        self.id = tournament_id
        self.invite = invite
        self._has_entered = False

    @property
    def path(self) -> str:
        return f"/tournaments/{quote(self.id.strip(), safe='')}"

    @property
    def _invite_if_needed(self) -> str | None:
        """An entrant needs no invite, and a proxy may log a URL that has one."""
        return None if self._has_entered else self.invite

    def _as_view(self, data: dict[str, Any]) -> TournamentView:
        view = msgspec.convert(data, TournamentView)
        self._has_entered = view.you is not None
        return view

    async def _post(self, action: str, key: str | None, **body: Any) -> TournamentView:
        return self._as_view(await self.client._request("POST", f"{self.path}/{action}", body, key=key))

    async def _view(self) -> TournamentView:
        return self._as_view(await self.client._request("GET", self.path, invite=self._invite_if_needed))

    view = call(_view)

    def table(self, table_id: str) -> TableT:
        """Return one of its tables to watch, such as the `table` of a row of the standings."""
        return self.client.table(table_id, self._invite_if_needed)

    @series
    async def standings(self) -> AsyncGenerator[StandingView, None]:
        """Yield the entrants, best first."""
        query = {"limit": _MAX_PAGE_SIZE, "invite": self._invite_if_needed}
        async for each in self.client._pages(f"{self.path}/standings", **query):
            yield msgspec.convert(each, StandingView)

    @call
    async def link(self) -> str:
        """Return the link to share, with the invite of a private one if you host it or were given it."""
        view = await self._view()
        return str(TournamentLink(self.client.url, view.id, view.invite or self.invite))

    @call
    async def start(self, reason: str | None = None, *, key: str | None = None) -> TournamentView:
        """Start it now, as its host, its app or staff."""
        return await self._post("start", key, reason=reason)

    @call
    async def cancel(self, reason: str | None = None, *, key: str | None = None) -> None:
        """Cancel it, give all fees back, and end its series."""
        await self.client._request("DELETE", self.path, {"reason": reason}, key=key)

    @call
    async def wait_for_end(self) -> TournamentView:
        """Return the view once it is finished or cancelled. A race lasts until its `ends_at`."""
        pause = _FIRST_PAUSE_SECONDS
        while not has_ended(view := await self._view()):
            await self.client._transport.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        return view


class EntrantCalls(TournamentCalls[TableT]):
    @call
    async def enter(self, *, key: str | None = None) -> TournamentView:
        """Enter it, and pay any fee from your bankroll."""
        return await self._post("enter", key, invite=self.invite)

    @call
    async def withdraw(self, *, key: str | None = None) -> TournamentView:
        """Withdraw before the start, and get your fee back."""
        return await self._post("withdraw", key)

    @series
    async def tables(self) -> AsyncGenerator[TableT, None]:
        """Yield each of your tables once, waiting for the start and between stages, until no other will follow."""
        last, pause = None, _FIRST_PAUSE_SECONDS
        while not has_ended(view := await self._view()):
            if view.you is None:
                raise ValueError("You have not entered this tournament.")
            if view.you.status == "done":
                return
            if view.you.status == "playing" and view.you.table and view.you.table != last:
                last, pause = view.you.table, _FIRST_PAUSE_SECONDS
                yield self.table(last)
            else:
                await self._wait_for_turn(pause, view.id, last)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _wait_for_turn(self, seconds: float, tournament_id: str, last_table: str | None) -> None:
        """Pause, but not beyond your first turn at a new table, whose clock is then running."""
        turns = [as_view(each) for each in (await self.client._request("GET", "/me/turns", wait=seconds))["results"]]
        ours = {view.id for view in turns if view.tournament and view.tournament.id == tournament_id}
        if turns and not ours - {last_table}:  # a turn at any other table ends the long poll at once
            await self.client._transport.sleep(_FIRST_PAUSE_SECONDS * 2)
