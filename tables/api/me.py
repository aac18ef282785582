"""A player's own standing."""

from msgspec import Struct, structs

from accounts import bankrolls
from accounts.models import Player
from blackjack_api.core import idempotency
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.money import Money, cents_of, format_money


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


class Refill(Me):
    """Your standing after the refill, and the `amount` that it added."""

    amount: Money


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


class DailyRefill(Endpoint):
    @operation("refill", "Get the daily refill", answer=Refill)
    def post(self, call: Call) -> object:
        """Once a day (UTC), when your bankroll and chips in play come to less than the operator's threshold."""

        def refill() -> Refill:
            amount = bankrolls.refill(call.user, lambda player: cents_of(standing(player).in_play))
            return Refill(**structs.asdict(standing(call.user)), amount=format_money(amount))

        return idempotency.once(call.receipt, 200, refill)
