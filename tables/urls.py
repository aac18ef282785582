from django.urls import path, register_converter

from tables.engine.variants import VARIANTS
from tables.live.api import events, tickets, turns
from tables.lobby.api import app_tables, members, table_detail, table_list, variants
from tables.play.api import history, moves
from tables.play.api.access import TableId
from tables.players.api import (
    app_feed,
    app_money,
    app_payments,
    app_settings,
    app_tokens,
    app_users,
    export,
    limits,
    me,
)
from tables.stats.api import hands, leaderboard, ledger, odds, review, statistics
from tables.tournaments.api import tournament_detail, tournament_list
from tables.tournaments.api.access import TournamentId
from tables.web import api, pictures, service_api

register_converter(TableId, "table")
register_converter(TournamentId, "tournament")

# Each move of any variant gets a route. Where variants share a move, the first one describes it.
_MOVES = {name: spec for variant in reversed(VARIANTS.values()) for name, spec in variant.moves.items()}

urlpatterns = [
    path("tables", table_list.TableListEndpoint.as_view()),
    path("tables/<table:id>", table_detail.TableDetailEndpoint.as_view()),
    path("tables/<table:id>/join", moves.JoinTableEndpoint.as_view()),
    path("tables/<table:id>/bet", moves.PlaceBetEndpoint.as_view()),
    *(path(f"tables/<table:id>/{name}", moves.move_endpoint(name, spec).as_view()) for name, spec in _MOVES.items()),
    path("tables/<table:id>/again", moves.BetAgainEndpoint.as_view()),
    path("tables/<table:id>/top-up", moves.TopUpStakeEndpoint.as_view()),
    path("tables/<table:id>/leave", moves.LeaveTableEndpoint.as_view()),
    path("tables/<table:id>/invite", table_detail.InviteEndpoint.as_view()),
    path("tables/<table:id>/members", members.MembersEndpoint.as_view()),
    path("tables/<table:id>/kick", table_detail.KickEndpoint.as_view()),
    path("tables/<table:id>/events", events.EventsEndpoint.as_view()),
    path("tables/<table:id>/stream", events.StreamEndpoint.as_view(), name="stream"),
    path("tables/<table:id>/stream-ticket", tickets.StreamTicketEndpoint.as_view()),
    path("tables/<table:id>/shoes", history.ShoeListEndpoint.as_view()),
    path("tables/<table:id>/shoes/<int:number>", history.ShoeDetailEndpoint.as_view()),
    path("tables/<table:id>/odds", odds.TableOddsEndpoint.as_view()),
    path("tables/<table:id>/odds.html", odds.TableCardEndpoint.as_view()),
    path("tables/<table:id>/advice", odds.TurnAdviceEndpoint.as_view()),
    path("tables/<table:id>/rounds", history.RoundListEndpoint.as_view()),
    path("tables/<table:id>/rounds/<int:number>", history.RoundDetailEndpoint.as_view()),
    path("tables/<table:id>/rounds/<int:number>/review", review.RoundReviewEndpoint.as_view()),
    path("tournaments", tournament_list.TournamentListEndpoint.as_view()),
    path("tournaments/<tournament:id>", tournament_detail.TournamentDetailEndpoint.as_view()),
    path("tournaments/<tournament:id>/enter", tournament_detail.EnterEndpoint.as_view()),
    path("tournaments/<tournament:id>/withdraw", tournament_detail.WithdrawEndpoint.as_view()),
    path("tournaments/<tournament:id>/start", tournament_detail.StartEndpoint.as_view()),
    path("tournaments/<tournament:id>/standings", tournament_detail.StandingsEndpoint.as_view()),
    path("me", me.MeEndpoint.as_view()),
    path("me/ledger", ledger.LedgerEndpoint.as_view()),
    path("me/hands", hands.MyHandsEndpoint.as_view()),
    path("me/hands.csv", hands.MyHandsDownloadEndpoint.as_view()),
    path("me/stats", statistics.MyStatsEndpoint.as_view()),
    path("me/visits", hands.MyVisitsEndpoint.as_view()),
    path("me/visits.csv", hands.MyVisitsDownloadEndpoint.as_view()),
    path("me/days", statistics.MyDaysEndpoint.as_view()),
    path("me/days.csv", statistics.MyDaysDownloadEndpoint.as_view()),
    path("me/mistakes", statistics.MyMistakesEndpoint.as_view()),
    path("me/limits", limits.OwnLimitsEndpoint.as_view()),
    path("me/export", export.ExportEndpoint.as_view()),
    path("me/turns", turns.MyTurnsEndpoint.as_view()),
    path("me/refill", me.DailyRefillEndpoint.as_view()),
    path("leaderboard", leaderboard.LeaderboardEndpoint.as_view()),
    path("app", app_settings.AppSettingsEndpoint.as_view()),
    path("app/tables/<str:external_id>", app_tables.AppTableEndpoint.as_view()),
    path("app/players", app_users.AppPlayerListEndpoint.as_view()),
    path("app/players/<str:external_id>", app_users.AppPlayerDetailEndpoint.as_view()),
    path("app/players/<str:external_id>/adjustments", app_money.AppAdjustmentsEndpoint.as_view()),
    path("app/players/<str:external_id>/tokens", app_tokens.AppTokensEndpoint.as_view()),
    path("app/players/<str:external_id>/cancel-payment", app_payments.CancelPaymentEndpoint.as_view()),
    path("app/transfers", app_money.AppTransfersEndpoint.as_view()),
    path("app/events", app_feed.AppEventsEndpoint.as_view()),
    path("service", service_api.ServiceEndpoint.as_view()),
    path("variants", variants.VariantsEndpoint.as_view()),
    path("odds", odds.AnyOddsEndpoint.as_view()),
    path("advice", odds.AnyAdviceEndpoint.as_view()),
    path("cards/hands.png", pictures.HandsPictureEndpoint.as_view()),
    path("cards", api.CardsEndpoint.as_view()),
]
