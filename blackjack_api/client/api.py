"""The blocking client."""

from typing import Self

from blackjack_api.client.calls.app import AppCalls
from blackjack_api.client.calls.player import PlayerCalls
from blackjack_api.client.calls.seat import SeatCalls
from blackjack_api.client.calls.table import TableCalls
from blackjack_api.client.connection import Connection
from blackjack_api.client.results import Amount, as_view
from blackjack_api.client.sync_adapter import Blocking
from blackjack_api.client.transports import BlockingTransport

__all__ = ["Amount", "App", "AppTable", "Client", "RemoteTable", "as_view"]


class _BlockingConnection(Connection, Blocking):
    _transport_type = BlockingTransport

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class RemoteTable(SeatCalls["Client"], Blocking):
    """Pass the view that you decided on as `seen`: if the table has moved on, you get `stale_turn`."""


class Client(PlayerCalls[RemoteTable], _BlockingConnection):
    """A player, or a visitor until it has a token."""

    _table_type = RemoteTable


class AppTable(TableCalls["App"], Blocking):
    """A table as its app watches and runs it."""


class App(AppCalls[AppTable, Client], _BlockingConnection):
    """An app. Give its key as the token."""

    _table_type = AppTable
    _user_type = Client
