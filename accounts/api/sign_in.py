"""Signing in and out: a program with a token, a browser with cookies."""

from typing import Any

from django.contrib.auth import login, logout
from django.middleware.csrf import get_token
from msgspec import Struct

from accounts.api.players import PASSWORD_RULES, password_field, username_field
from accounts.authentication import (
    ReplacedSessionAuthentication,
    SessionAuthentication,
    TokenAuthentication,
    issue_token,
    renew_session,
)
from accounts.models import Player, Token
from accounts.revocation import TOKEN_ID, revoke_tokens
from accounts.services.passwords import check_password, set_password
from accounts.services.sessions import hand_over
from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.paging import PageQuery, page_of, paginate
from blackjack_api.values.refusals import Refusal, invalid
from blackjack_api.values.times import Timestamp, format_datetime, to_datetime


class Credentials(fields.Input):
    username = username_field()
    password = password_field("The player's password.", required=True)
    example = {"username": "player", "password": "your password"}


class NewPassword(fields.Input):
    password = password_field(f"The new password. {PASSWORD_RULES}", required=True)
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
    if token_id is None or not revoke_tokens(call.user.pk, [token_id]):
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
        """The sessions that it opened end too."""
        _revoke(call, call.credential.token_id)


class OneToken(Endpoint):
    @operation("revoke_token", "Revoke one of your tokens", answer=None, status=204)
    def delete(self, call: Call, token_id: int) -> None:
        """The sessions that it opened end too."""
        _revoke(call, token_id)


class Password(Endpoint):
    authentication_classes = (TokenAuthentication, SessionAuthentication, ReplacedSessionAuthentication)

    @operation("set_password", "Set or change your password", body=NewPassword, answer=None, status=204)
    def put(self, call: Call) -> None:
        """Changing a password revokes your other tokens and sessions. If the answer is lost, send the same again."""
        if call.world:
            raise Refusal("forbidden", "An app's players have no passwords.")
        set_password(call.request, call.user.pk, keep_token=call.credential.token_id, **call.data)


class SignIn(fields.Input):
    username = username_field(required=False)
    password = password_field("The player's password. Leave both out to sign in with your token.", required=False)


class Session(Struct):
    """Who is signed in. `username` and `display_name` are null for a visitor."""

    username: str | None
    has_password: bool
    display_name: str | None = None


def _session_of(player: Player | None) -> Session:
    return Session(player.username, player.has_usable_password(), player.shown_name) if player else Session(None, False)


class Sessions(Endpoint):
    authentication_classes = (TokenAuthentication,)

    @operation("create_session", "Sign a browser in", body=SignIn, answer=Session, status=201, public=True)
    def post(self, call: Call) -> Session:
        """Sets the `sessionid` and `csrftoken` cookies. Send a bearer token, or a username and a password.

        A password also needs the `csrftoken` cookie, from `GET /sessions/current`, and its value in `X-CSRFToken`.
        A session that a token opened ends when that token is revoked or expires.
        """
        player = self._by_password(call) if call.data else self._by_token(call)
        login(call.request, player)
        call.request.session[TOKEN_ID] = None if call.data else call.credential.token_id
        if player.app_id:
            token = Token.objects.filter(pk=call.credential.token_id).first()
            call.request.session.set_expiry(to_datetime(token.expires_at if token and token.expires_at else 0))
        elif not player.is_staff:  # theirs opens the admin too, and keeps the admin's lifetime
            renew_session(call.request)
        return _session_of(player)

    def _by_password(self, call: Call) -> Player:
        if missing := {"username", "password"} - set(call.data):
            raise invalid({name: ["A username and a password go together."] for name in missing})
        # Another site can post a form with its own player's password. It cannot send a token's header.
        SessionAuthentication().enforce_csrf(self.request)
        return check_password(call.request, **call.data)

    def _by_token(self, call: Call) -> Any:
        if call.user is None:
            raise Refusal("not_authenticated", "Send a bearer token, or a username and a password.")
        if call.credential.key_id:
            raise Refusal("forbidden", "A key opens no session. Mint a token for the user, and send that.")
        if call.user.is_staff:
            raise Refusal("forbidden", "Staff sign in with their password, since their session opens the admin.")
        return call.user


class CurrentSession(Endpoint):
    @operation("get_session", "See who is signed in", answer=Session, public=True)
    def get(self, call: Call) -> Session:
        """A visitor gets an answer too. Sets the `csrftoken` cookie."""
        get_token(call.request)
        return _session_of(call.user)

    @operation("end_session", "Sign this browser out", answer=None, status=204)
    def delete(self, call: Call) -> None:
        logout(call.request)


class SessionToken(Endpoint):
    @operation("hand_over_session", "Revoke this session's token, and keep the session", answer=None, status=204)
    def delete(self, call: Call) -> None:
        """For a guest's browser, once it has the cookies from `POST /sessions`. Send those, and no bearer token.

        If the session depends on no token, nothing happens, so the call can be repeated.
        """
        if not call.credential.session_key:
            raise Refusal("forbidden", "Send the session's cookie, without an Authorization header.")
        hand_over(call.request.session, call.user)
