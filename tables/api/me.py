"""What is the caller's own: their account, with its name, money and seats."""

from msgspec import UNSET, Struct, structs

from accounts.models import LONGEST_USERNAME, Player
from accounts.services import bankrolls
from blackjack_api.api import fields, idempotency, throttles
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.idempotency import BankrollChange
from blackjack_api.values.money import Money, cents_of, format_money
from blackjack_api.values.names import LONGEST_DISPLAY_NAME, DisplayName, parse_display_name
from blackjack_api.values.refusals import Refusal, invalid_field
from tables.services import people
from tables.services.deletion import delete_player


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
    display_name: DisplayName = UNSET


class Refill(Me, kw_only=True):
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
        display_name=player.shown_name,
    )


class Profile(fields.Input):
    display_name = fields.Parsed(
        parse_display_name,
        {"type": "string", "maxLength": LONGEST_DISPLAY_NAME},
        "The name that others see, in any script. Empty for your username.",
    )
    example = {"display_name": "Zoë"}


class Confirmation(fields.Input):
    confirm = fields.text("Your username, here or in the body.", LONGEST_USERNAME)


class Standing(Endpoint):
    @operation("get_me", "See your bankroll and where you sit", answer=Me)
    def get(self, call: Call) -> Me:
        return standing(call.user)

    @operation("change_me", "Change your display name", body=Profile, answer=Me)
    def patch(self, call: Call) -> Me:
        """The tables at which you sit or wait show it at once, with a `renamed` event."""
        if "display_name" in call.data:
            throttles.spend("changes of name", call.user.pk)
            people.rename(call.user, call.data["display_name"])
        return standing(call.user)

    @operation("delete_me", "Delete your account", query=Confirmation, body=Confirmation, answer=None, status=204)
    def delete(self, call: Call) -> None:
        """Your name goes from all records, and your hands stay in the books under none. Leave your seats first."""
        if call.world or call.user.is_staff:
            raise Refusal("forbidden", "Only their app deletes its players, and staff must first cease to be staff.")
        if call.data.get("confirm", "").lower() != call.user.username.lower():
            raise invalid_field("confirm", "Give your username. This cannot be undone.")
        delete_player(call.user)


class DailyRefill(Endpoint):
    @operation("refill", "Get the daily refill", answer=Refill)
    def post(self, call: Call) -> object:
        """Once a day (UTC), when your bankroll and chips in play come to less than the operator's threshold."""

        def refill() -> BankrollChange:
            amount = bankrolls.refill(call.user, lambda player: cents_of(standing(player).in_play))
            answer = Refill(**structs.asdict(standing(call.user)), amount=format_money(amount))
            return BankrollChange(call.user.pk, answer)

        return idempotency.once(call.keyed, 200, refill)
