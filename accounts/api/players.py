"""Registration."""

from msgspec import Struct

from accounts import players
from accounts.models import LONGEST_PASSWORD, LONGEST_USERNAME, USERNAME_HELP, USERNAME_PATTERN, Policy
from accounts.tokens import issue_token
from blackjack_api.core import fields, rate_limits
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.money import Money, format_money
from blackjack_api.core.refusal import Refusal


def username_field(*, required: bool = True) -> fields.Parsed:
    schema = {"type": "string", "pattern": f"^{USERNAME_PATTERN}$", "maxLength": LONGEST_USERNAME}
    return fields.Parsed(players.parse_username, schema, USERNAME_HELP, required=required)


def password_field(help_text: str, *, required: bool) -> fields.Parsed:
    return fields.text(help_text, LONGEST_PASSWORD, required=required, trim=False)


class Registration(fields.Input):
    username = username_field()
    password = password_field("Needed to get another token later.", required=False)
    bot = fields.flag("Marks a program. Bots stay off the leaderboard.")


class NewPlayer(Struct):
    username: str
    bankroll: Money
    token: str


class Players(Endpoint):
    authentication_classes = ()

    @operation("register", "Register a player", body=Registration, answer=NewPlayer, status=201, public=True)
    def post(self, call: Call) -> NewPlayer:
        """Usernames are unique whatever their case. The token is shown only this once."""
        if not Policy.current().open_registration:
            raise Refusal("forbidden", "Registration is closed. Ask the operator for an account.")
        rate_limits.spend("registrations", rate_limits.client_address(call.request))
        player = players.register(**call.data)
        return NewPlayer(player.username, format_money(player.bankroll.balance), issue_token(player))
