"""Signing in and out."""

from msgspec import Struct

from accounts.api.players import password_field, username_field
from accounts.models import Token
from accounts.players import check_password
from accounts.tokens import issue_token
from blackjack_api.core import fields
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.refusal import Refusal


class Credentials(fields.Input):
    username = username_field()
    password = password_field("The player's password.", required=True)


class NewToken(Struct):
    token: str


class Tokens(Endpoint):
    authentication_classes = ()

    @operation("create_token", "Sign in for a new token", body=Credentials, answer=NewToken, status=201, public=True)
    def post(self, call: Call) -> NewToken:
        return NewToken(issue_token(check_password(**call.data)))


class CurrentToken(Endpoint):
    @operation("revoke_current_token", "Revoke the token that makes this call", answer=None, status=204)
    def delete(self, call: Call) -> None:
        if call.credential is None:
            raise Refusal("not_found", "This call came with a session, not a token.")
        Token.objects.filter(pk=call.credential).delete()
