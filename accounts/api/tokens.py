"""Signing in and out."""

from typing import Any

from msgspec import Struct

from accounts.api.players import password_field, username_field
from accounts.authentication import (
    ReplacedSessionAuthentication,
    SessionAuthentication,
    TokenAuthentication,
    issue_token,
)
from accounts.models import Token
from accounts.services.passwords import check_password, set_password
from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.paging import PageQuery, page_of, paginate
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.times import Timestamp, format_datetime


class Credentials(fields.Input):
    username = username_field()
    password = password_field("The player's password.", required=True)
    example = {"username": "player", "password": "your password"}


class NewPassword(fields.Input):
    password = password_field("The new password.", required=True)
    current_password = password_field("Needed if you have one.", required=False)
    example = {"password": "your password"}


class NewToken(Struct):
    token: str


class TokenInfo(Struct):
    """`prefix` is how the token begins; `current` marks the one that makes this call."""

    id: int
    prefix: str
    created_at: Timestamp
    current: bool


def _revoke(call: Call, token_id: int | None) -> None:
    if token_id is None or not Token.objects.filter(player=call.user, pk=token_id).delete()[0]:
        raise Refusal("not_found", "You have no such token. GET /api/v1/tokens lists yours.")


class Tokens(Endpoint):
    def get_authenticators(self) -> Any:
        # A client signs in because its token is no good, and may well send it along.
        return [] if self.request and self.request.method == "POST" else super().get_authenticators()

    @operation("create_token", "Sign in for a new token", body=Credentials, answer=NewToken, status=201, public=True)
    def post(self, call: Call) -> NewToken:
        return NewToken(issue_token(check_password(call.request, **call.data)))

    @operation("list_tokens", "List your tokens", query=PageQuery, answer=page_of(TokenInfo))
    def get(self, call: Call) -> object:
        def show(token: Token) -> TokenInfo:
            return TokenInfo(
                token.pk, token.prefix, format_datetime(token.created_at), token.pk == call.credential.token_id
            )

        return paginate(call, Token.objects.filter(player=call.user), show)


class CurrentToken(Endpoint):
    @operation("revoke_current_token", "Revoke the token that makes this call", answer=None, status=204)
    def delete(self, call: Call) -> None:
        _revoke(call, call.credential.token_id)


class OneToken(Endpoint):
    @operation("revoke_token", "Revoke one of your tokens", answer=None, status=204)
    def delete(self, call: Call, token_id: int) -> None:
        _revoke(call, token_id)


class Password(Endpoint):
    authentication_classes = (TokenAuthentication, SessionAuthentication, ReplacedSessionAuthentication)

    @operation("set_password", "Set or change your password", body=NewPassword, answer=None, status=204)
    def put(self, call: Call) -> None:
        """Changing a password revokes your other tokens and sessions. If the answer is lost, send the same again."""
        set_password(call.request, call.user.pk, keep_token=call.credential.token_id, **call.data)
