"""A player's own standing."""

from msgspec import Struct

from accounts.models import Player
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.money import Money, format_money


class MySeat(Struct):
    table: str
    seat: int
    stake: Money
    bet: Money
    practice: bool


class Me(Struct):
    """`in_play` is all stakes and live bets, practice chips aside. `tables` has the ids of those that you sit at."""

    username: str
    bankroll: Money
    in_play: Money
    tables: list[str]
    seats: list[MySeat]


def standing(player: Player) -> Me:
    # One query, so that money on its way between the bankroll and a seat is seen exactly once.
    columns = ("seats__table", "seats__number", "seats__stake", "seats__bet", "seats__table__practice")
    rows = list(Player.objects.filter(pk=player.pk).order_by(*columns[:2]).values_list("bankroll__balance", *columns))
    seats = [row[1:] for row in rows if row[1] is not None]
    return Me(
        username=player.username,
        bankroll=format_money(rows[0][0]),
        in_play=format_money(sum(stake + bet for _, _, stake, bet, practice in seats if not practice)),
        tables=list(dict.fromkeys(table for table, *_ in seats)),
        seats=[
            MySeat(table, number, format_money(stake), format_money(bet), practice)
            for table, number, stake, bet, practice in seats
        ],
    )


class Standing(Endpoint):
    @operation("get_me", "See your bankroll and where you sit", answer=Me)
    def get(self, call: Call) -> Me:
        return standing(call.user)
