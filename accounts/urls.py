from django.urls import path

from accounts.ledger.api import seasons, statements
from accounts.ledger.api.adjustments import AdjustmentsEndpoint
from accounts.players.api import links, registration, sign_in

urlpatterns = [
    path("players", registration.RegistrationEndpoint.as_view()),
    path("players/<str:username>/adjustments", AdjustmentsEndpoint.as_view()),
    path("seasons", seasons.SeasonsEndpoint.as_view()),
    path("tokens", sign_in.TokensEndpoint.as_view()),
    path("tokens/current", sign_in.CurrentTokenEndpoint.as_view()),
    path("tokens/<int:token_id>", sign_in.TokenDetailEndpoint.as_view()),
    path("sessions", sign_in.SessionsEndpoint.as_view()),
    path("sessions/link", links.SessionLinkEndpoint.as_view()),
    path("sessions/current", sign_in.CurrentSessionEndpoint.as_view()),
    path("sessions/current/token", sign_in.SessionTokenEndpoint.as_view()),
    path("me/password", sign_in.PasswordEndpoint.as_view()),
    path("me/ledger.csv", statements.LedgerDownloadEndpoint.as_view()),
]
