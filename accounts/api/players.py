"""Registering a player, and staff's credits and debits to one."""

from drf_spectacular.utils import OpenApiParameter
from msgspec import UNSET, Struct, json

from accounts.models import LONGEST_PASSWORD, LONGEST_USERNAME, USERNAME_HELP, USERNAME_PATTERN, Player
from accounts.permissions import MayAdjustBankrolls
from accounts.services import bankrolls, players
from accounts.services.players import SHORTEST_KEY, parse_username, sign_up
from blackjack_api.api import fields, idempotency, throttles
from blackjack_api.api.endpoints import Call, Endpoint, operation, replayed_header
from blackjack_api.api.idempotency import Answer, BankrollChange
from blackjack_api.core.action_log import LONGEST_REASON
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.scalars import quote

_KEY = OpenApiParameter(
    idempotency.HEADER,
    str,
    OpenApiParameter.HEADER,
    description=(
        f"A secret of {SHORTEST_KEY} random characters or more. For ten minutes, the same request with the same key"
        " gets the same player and a fresh token."
    ),
)
PASSWORD_RULES = "It needs 8 characters or more, and must not be common, all digits or much like the username."


def username_field(*, required: bool = True) -> fields.Parsed:
    schema = {"type": "string", "pattern": f"^{USERNAME_PATTERN}$", "maxLength": LONGEST_USERNAME}
    return fields.Parsed(players.parse_username, schema, USERNAME_HELP, required=required)


def password_field(help_text: str, *, required: bool) -> fields.Parsed:
    return fields.text(help_text, LONGEST_PASSWORD, required=required, trim=False)


class Registration(fields.Input):
    username = username_field()
    password = password_field(f"Needed to get another token later. {PASSWORD_RULES}", required=False)
    bot = fields.flag("Marks a program. Bots stay off the leaderboard.")
    example = {"username": "player"}


class NewPlayer(Struct):
    username: str
    bankroll: Money
    token: str
    display_name: DisplayName = UNSET


class Players(Endpoint):
    authentication_classes = ()

    @operation(
        "register",
        "Register a player",
        body=Registration,
        answer=NewPlayer,
        status=201,
        public=True,
        headers=[_KEY, replayed_header(201)],
    )
    def post(self, call: Call) -> Answer:
        """Usernames are unique whatever their case. The token is shown only this once."""
        throttles.spend("registrations", throttles.client_address(call.request))
        player, token, is_repeat = sign_up(**call.data, key=call.request.headers.get(idempotency.HEADER, "").strip())
        answer = NewPlayer(player.username, format_money(player.bankroll.balance), token, player.shown_name)
        return Answer(201, json.encode(answer), is_repeat)


class NewAdjustment(fields.Input):
    amount = fields.money("Positive to credit, negative to debit.", required=True, signed=True)
    reason = fields.text("The player sees it in their ledger.", LONGEST_REASON, required=True)
    example = {"amount": "25.00", "reason": "A prize"}


class Adjustment(Struct):
    """`bankroll` is what the player has afterwards."""

    username: str
    amount: Money
    reason: str
    bankroll: Money
    display_name: DisplayName = UNSET


def _find_player(username: str) -> Player:
    try:
        return Player.objects.named(parse_username(username)).get()
    except (ValueError, Player.DoesNotExist):
        raise Refusal("not_found", f"There is no player named {quote(username)}.") from None


class Adjustments(Endpoint):
    permission_classes = (MayAdjustBankrolls,)

    @operation("adjust_bankroll", "Credit or debit a bankroll", body=NewAdjustment, answer=Adjustment, status=201)
    def post(self, call: Call, username: str) -> object:
        """For staff with the permission `accounts.adjust_bankroll`. A debit cannot take chips that are in play."""
        player, amount, reason = _find_player(username), call.data["amount"], call.data["reason"]

        def shown(balance: int) -> Adjustment:
            return Adjustment(player.username, format_money(amount), reason, format_money(balance), player.shown_name)

        def adjust() -> BankrollChange:
            balance = bankrolls.adjust(actor=call.user, player=player, amount=amount, reason=reason)
            return BankrollChange(player.pk, shown(balance))

        return idempotency.once(call.keyed, 201, adjust, lambda: shown(player.bankroll.balance))
