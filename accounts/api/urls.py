from django.urls import path

from accounts.api import adjustments, ledger, players, sessions, tokens

urlpatterns = [
    path("players", players.Players.as_view()),
    path("players/<str:username>/adjustments", adjustments.Adjustments.as_view()),
    path("tokens", tokens.Tokens.as_view()),
    path("tokens/current", tokens.CurrentToken.as_view()),
    path("tokens/<int:token_id>", tokens.OneToken.as_view()),
    path("sessions", sessions.Sessions.as_view()),
    path("sessions/current", sessions.CurrentSession.as_view()),
    path("me/password", tokens.Password.as_view()),
    path("me/ledger", ledger.Ledger.as_view()),
    path("me/ledger.csv", ledger.LedgerDownload.as_view()),
]
