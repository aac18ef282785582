"""The client for asyncio. It has the calls of the blocking one, to be awaited."""

from typing import Self

from blackjack_api.client.calls.app import AppCalls
from blackjack_api.client.calls.player import PlayerCalls
from blackjack_api.client.calls.seat import SeatCalls
from blackjack_api.client.calls.table import TableCalls
from blackjack_api.client.calls.tournament import EntrantCalls, TournamentCalls, TournamentListCalls
from blackjack_api.client.connection import Connection
from blackjack_api.client.sync_adapter import Awaited
from blackjack_api.client.transports import AsyncTransport


class _AsyncConnection(Connection, Awaited):
    _transport_type = AsyncTransport

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncRemoteTable(SeatCalls["AsyncClient"], Awaited):
    """The async version of `RemoteTable`."""


class AsyncRemoteTournament(EntrantCalls[AsyncRemoteTable], Awaited):
    """The async version of `RemoteTournament`."""


class AsyncClient(PlayerCalls[AsyncRemoteTable], TournamentListCalls[AsyncRemoteTournament], _AsyncConnection):
    """The async version of `Client`."""

    _table_type = AsyncRemoteTable
    _tournament_type = AsyncRemoteTournament


class AsyncAppTable(TableCalls["AsyncApp"], Awaited):
    """The async version of `AppTable`."""


class AsyncAppTournament(TournamentCalls[AsyncAppTable], Awaited):
    """The async version of `AppTournament`."""


class AsyncApp(AppCalls[AsyncAppTable, AsyncClient], TournamentListCalls[AsyncAppTournament], _AsyncConnection):
    """The async version of `App`."""

    _table_type = AsyncAppTable
    _tournament_type = AsyncAppTournament
    _user_type = AsyncClient
