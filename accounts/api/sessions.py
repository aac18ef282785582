"""Signing a browser in and out, with cookies."""

from datetime import timedelta
from typing import Any

from django.contrib.auth import login, logout
from django.middleware.csrf import get_token
from msgspec import Struct

from accounts.api.players import password_field, username_field
from accounts.authentication import SessionAuthentication, TokenAuthentication
from accounts.models import Player
from accounts.services.passwords import check_password
from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.values.refusals import Refusal, invalid

LIFETIME = timedelta(days=365)  # a guest has no password to come back with


class SignIn(fields.Input):
    username = username_field(required=False)
    password = password_field("The player's password. Leave both out to sign in with your token.", required=False)


class Session(Struct):
    """Who is signed in. `username` is null for a visitor."""

    username: str | None
    has_password: bool


def _session_of(player: Player | None) -> Session:
    return Session(player.username, player.has_usable_password()) if player else Session(None, False)


class Sessions(Endpoint):
    authentication_classes = (TokenAuthentication,)

    @operation("create_session", "Sign a browser in", body=SignIn, answer=Session, status=201, public=True)
    def post(self, call: Call) -> Session:
        """Sets the `sessionid` and `csrftoken` cookies. Send a bearer token, or a username and a password.

        A password also needs the `csrftoken` cookie, from `GET /sessions/current`, and its value in `X-CSRFToken`.
        """
        player = self._by_password(call) if call.data else self._by_token(call)
        login(call.request, player)
        if not player.is_staff:  # theirs opens the admin too, and keeps the admin's lifetime
            call.request.session.set_expiry(int(LIFETIME.total_seconds()))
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
        if not call.credential.may_open_session:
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
