"""A typed client of the public API, blocking or async. It needs no Django settings and no database."""

from blackjack_api.client.addresses import TableLink, find_link
from blackjack_api.client.api import App, AppTable, Client, RemoteTable
from blackjack_api.client.async_api import AsyncApp, AsyncAppTable, AsyncClient, AsyncRemoteTable
from blackjack_api.client.connection import Frame
from blackjack_api.client.errors import AlreadyPaid, ApiError, NotEnoughCoins, Unreachable
from blackjack_api.client.results import Adjustment, AppEvent, AppPlayer, EventPage, Transfer, UserToken, as_event
from blackjack_api.client.wallet import AsyncWallet, Wallet
from blackjack_api.values.app_events import (
    BankrollChanged,
    Payout,
    PlayerUnseated,
    Restored,
    RoundSettled,
    TurnStarted,
    TurnTimedOut,
)
from blackjack_api.values.seasons import Season
from blackjack_api.values.service import ServiceInfo
from blackjack_api.values.variants import Variants
from blackjack_api.values.views import TableView

__all__ = [
    "Adjustment",
    "AlreadyPaid",
    "ApiError",
    "App",
    "AppEvent",
    "AppPlayer",
    "AppTable",
    "AsyncApp",
    "AsyncAppTable",
    "AsyncClient",
    "AsyncRemoteTable",
    "AsyncWallet",
    "BankrollChanged",
    "Client",
    "EventPage",
    "Frame",
    "NotEnoughCoins",
    "Payout",
    "PlayerUnseated",
    "RemoteTable",
    "Restored",
    "RoundSettled",
    "Season",
    "ServiceInfo",
    "TableLink",
    "TableView",
    "Transfer",
    "TurnStarted",
    "TurnTimedOut",
    "Unreachable",
    "UserToken",
    "Variants",
    "Wallet",
    "as_event",
    "find_link",
]
