"""A typed client of the public API, blocking or async. It needs no Django settings and no database."""

from blackjack_api.client.addresses import TableLink, TournamentLink, find_link, find_tournament_link
from blackjack_api.client.api import App, AppTable, AppTournament, Client, RemoteTable, RemoteTournament
from blackjack_api.client.async_api import (
    AsyncApp,
    AsyncAppTable,
    AsyncAppTournament,
    AsyncClient,
    AsyncRemoteTable,
    AsyncRemoteTournament,
)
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
    TournamentCancelled,
    TournamentFinished,
    TournamentStarted,
    TurnStarted,
    TurnTimedOut,
)
from blackjack_api.values.seasons import Season
from blackjack_api.values.service import ServiceInfo
from blackjack_api.values.tournaments import StandingView, TournamentView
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
    "AppTournament",
    "AsyncApp",
    "AsyncAppTable",
    "AsyncAppTournament",
    "AsyncClient",
    "AsyncRemoteTable",
    "AsyncRemoteTournament",
    "AsyncWallet",
    "BankrollChanged",
    "Client",
    "EventPage",
    "Frame",
    "NotEnoughCoins",
    "Payout",
    "PlayerUnseated",
    "RemoteTable",
    "RemoteTournament",
    "Restored",
    "RoundSettled",
    "Season",
    "ServiceInfo",
    "StandingView",
    "TableLink",
    "TableView",
    "TournamentCancelled",
    "TournamentFinished",
    "TournamentLink",
    "TournamentStarted",
    "TournamentView",
    "Transfer",
    "TurnStarted",
    "TurnTimedOut",
    "Unreachable",
    "UserToken",
    "Variants",
    "Wallet",
    "as_event",
    "find_link",
    "find_tournament_link",
]
