from django.urls import URLPattern, path, register_converter
from django.urls.converters import StringConverter

from blackjack_api.core.table_ids import TABLE_ID
from tables.api import cards, events, me, my_hands, odds, one_table, play, rounds, shoes, stats, tables
from tables.engine.variants import VARIANTS


class TableId(StringConverter):
    regex = TABLE_ID

    def to_python(self, value: str) -> str:
        return value.lower()


register_converter(TableId, "table")


def move_routes() -> list[URLPattern]:
    moves = {action: spec for variant in reversed(VARIANTS.values()) for action, spec in variant.moves.items()}
    return [path(f"tables/<table:id>/{name}", play.move_endpoint(name, spec).as_view()) for name, spec in moves.items()]


urlpatterns = [
    path("tables", tables.Tables.as_view()),
    path("tables/<table:id>", one_table.OneTable.as_view()),
    path("tables/<table:id>/join", play.JoinTable.as_view()),
    path("tables/<table:id>/bet", play.PlaceBet.as_view()),
    *move_routes(),
    path("tables/<table:id>/again", play.BetAgain.as_view()),
    path("tables/<table:id>/top-up", play.TopUpStake.as_view()),
    path("tables/<table:id>/leave", play.LeaveTable.as_view()),
    path("tables/<table:id>/events", events.Events.as_view()),
    path("tables/<table:id>/stream", events.Stream.as_view()),
    path("tables/<table:id>/shoes", shoes.Shoes.as_view()),
    path("tables/<table:id>/shoes/<int:number>", shoes.OneShoe.as_view()),
    path("tables/<table:id>/odds", odds.TableOdds.as_view()),
    path("tables/<table:id>/advice", odds.TurnAdvice.as_view()),
    path("tables/<table:id>/rounds", rounds.Rounds.as_view()),
    path("tables/<table:id>/rounds/<int:number>", rounds.OneRound.as_view()),
    path("me", me.Standing.as_view()),
    path("me/hands", my_hands.MyHands.as_view()),
    path("me/hands.csv", my_hands.MyHandsDownload.as_view()),
    path("me/stats", stats.MyStats.as_view()),
    path("me/refill", me.DailyRefill.as_view()),
    path("leaderboard", stats.Leaderboard.as_view()),
    path("cards", cards.Cards.as_view()),
]
