"""The endpoint that registers a player."""

from drf_spectacular.utils import OpenApiParameter
from msgspec import UNSET, Struct, json

from accounts.models import MAX_PASSWORD_LENGTH, MAX_USERNAME_LENGTH, USERNAME_HELP, USERNAME_PATTERN, parse_username
from accounts.players.services.registration import MIN_KEY_LENGTH, sign_up
from blackjack_api.core import idempotency
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation, replayed_header
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import MAX_DISPLAY_NAME_LENGTH, DisplayName, parse_display_name

_KEY = OpenApiParameter(
    idempotency.HEADER,
    str,
    OpenApiParameter.HEADER,
    description=(
        f"A secret of {MIN_KEY_LENGTH} random characters or more. For ten minutes, the same request with the same key"
        " gets the same player and a fresh token."
    ),
)
PASSWORD_RULES = "It needs 8 characters or more, and must not be common, all digits or much like the username."


def username_field(*, required: bool = True) -> fields.Parsed:
    schema = {"type": "string", "pattern": f"^{USERNAME_PATTERN}$", "maxLength": MAX_USERNAME_LENGTH}
    return fields.Parsed(parse_username, schema, USERNAME_HELP, required=required)


def display_name_field(more_help: str) -> fields.Parsed:
    schema = {"type": "string", "maxLength": MAX_DISPLAY_NAME_LENGTH}
    return fields.Parsed(parse_display_name, schema, f"The name that others see, in any script. {more_help}")


def password_field(help_text: str, *, required: bool) -> fields.Parsed:
    return fields.text(help_text, MAX_PASSWORD_LENGTH, required=required, trim=False)


class RegistrationSerializer(fields.InputSerializer):
    username = username_field(required=False)
    display_name = display_name_field("Without a `username`, a free one is made from it.")
    password = password_field(f"Needed to get another token later. {PASSWORD_RULES}", required=False)
    bot = fields.boolean("Marks a program. Bots stay off the leaderboard.")
    example = {"username": "player"}


class NewPlayer(Struct):
    username: str
    bankroll: Money
    token: str
    display_name: DisplayName = UNSET


class RegistrationEndpoint(Endpoint):
    scheduling = Scheduling(pool="passwords")
    authentication_classes = ()

    @operation(
        "register",
        "Register a player",
        body=RegistrationSerializer,
        response=NewPlayer,
        status=201,
        public=True,
        headers=[_KEY, replayed_header(201)],
    )
    def post(self, context: RequestContext) -> StoredResponse:
        """Give a `username`, a `display_name` or both. The token is shown only this once.

        Usernames are unique whatever their case.
        """
        spend("registrations", client_address(context.request))
        key = context.request.headers.get(idempotency.HEADER, "").strip()
        player, token, is_repeat = sign_up(**context.data, key=key)
        result = NewPlayer(player.username, format_money(player.bankroll.balance), token, player.shown_name)
        return StoredResponse(201, json.encode(result), is_repeat)
