"""The blocking client."""

from typing import Self

from blackjack_api.client.calls.app import AppCalls
from blackjack_api.client.calls.player import PlayerCalls
from blackjack_api.client.calls.seat import SeatCalls
from blackjack_api.client.calls.table import TableCalls
from blackjack_api.client.calls.tournament import EntrantCalls, TournamentCalls, TournamentListCalls
from blackjack_api.client.connection import Connection
from blackjack_api.client.sync_adapter import Blocking
from blackjack_api.client.transports import BlockingTransport


class _BlockingConnection(Connection, Blocking):
    _transport_type = BlockingTransport

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class RemoteTable(SeatCalls["Client"], Blocking):
    """A table as a player uses it. Pass the view you decided on as `seen`, to get `stale_turn` if it is outdated."""


class RemoteTournament(EntrantCalls[RemoteTable], Blocking):
    """A tournament as a player uses it. `enter` it, and then play at each of its `tables`."""


class Client(PlayerCalls[RemoteTable], TournamentListCalls[RemoteTournament], _BlockingConnection):
    """The client of one player, or of a visitor until it has a token."""

    _table_type = RemoteTable
    _tournament_type = RemoteTournament


class AppTable(TableCalls["App"], Blocking):
    """A table as its app watches and runs it."""


class AppTournament(TournamentCalls[AppTable], Blocking):
    """A tournament as its app watches and runs it."""


class App(AppCalls[AppTable, Client], TournamentListCalls[AppTournament], _BlockingConnection):
    """The client of an app. Give its key as the token."""

    _table_type = AppTable
    _tournament_type = AppTournament
    _user_type = Client
