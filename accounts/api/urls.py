from django.urls import path

from accounts.api import players, sign_in, statements

urlpatterns = [
    path("players", players.Players.as_view()),
    path("players/<str:username>/adjustments", players.Adjustments.as_view()),
    path("tokens", sign_in.Tokens.as_view()),
    path("tokens/current", sign_in.CurrentToken.as_view()),
    path("tokens/<int:token_id>", sign_in.OneToken.as_view()),
    path("sessions", sign_in.Sessions.as_view()),
    path("sessions/current", sign_in.CurrentSession.as_view()),
    path("sessions/current/token", sign_in.SessionToken.as_view()),
    path("me/password", sign_in.Password.as_view()),
    path("me/ledger", statements.Ledger.as_view()),
    path("me/ledger.csv", statements.LedgerDownload.as_view()),
]
