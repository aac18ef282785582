"""Signing in and out: a program with a token, a browser with cookies."""

from typing import Annotated, Any

from django.contrib.auth import login, logout
from django.http import HttpRequest
from django.middleware.csrf import get_token
from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.models import Player, Token
from accounts.players.api import authentication as auth
from accounts.players.api.registration import PASSWORD_RULES, password_field, username_field
from accounts.players.services import second_factor
from accounts.players.services.credentials import issue_token
from accounts.players.services.links import is_recovering
from accounts.players.services.passwords import check_password, set_password
from accounts.players.services.revocation import TOKEN_ID, revoke_tokens
from accounts.players.services.sessions import hand_over
from accounts.players.services.ways_in import is_guest
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import PageQuerySerializer, page_of, paginate
from blackjack_api.core.api.problems import WHY_SIGNED_OUT
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.times import Timestamp, format_datetime, to_datetime


def code_field() -> fields.Parsed:
    return fields.text("For staff with a second factor: their authenticator app's code, or a recovery code.", 32)


class CredentialsSerializer(fields.InputSerializer):
    username = username_field()
    password = password_field("The player's password.", required=True)
    code = code_field()
    example = {"username": "player", "password": "your password"}


class NewPasswordSerializer(fields.InputSerializer):
    password = password_field(f"The new password. {PASSWORD_RULES}", required=True)
    current_password = password_field("Needed if you have one.", required=False)
    example = {"password": "your password"}


class NewToken(Struct):
    token: str


class TokenInfo(Struct):
    """One of your tokens. `prefix` is its first characters, and `current` marks the one that made this call."""

    id: int
    prefix: str
    created_at: Timestamp
    current: bool


def _check_credentials(context: RequestContext) -> tuple[Player, bool]:
    """Return the player, and whether they have passed a second factor."""
    player = check_password(context.request, username=context.data["username"], password=context.data["password"])
    return player, second_factor.check_code(player, context.data.get("code"))


def _revoke(context: RequestContext, token_id: int | None) -> None:
    if token_id is None or not revoke_tokens(context.user.pk, [token_id]):
        raise ServiceError("token_not_found")


class TokensEndpoint(Endpoint):
    scheduling = Scheduling(pool="passwords")

    def get_authenticators(self) -> Any:
        # POST ignores credentials: a client that signs in again may still be sending its invalid token.
        return [] if self.request and self.request.method == "POST" else super().get_authenticators()

    @operation(
        "create_token",
        "Sign in for a new token",
        body=CredentialsSerializer,
        response=NewToken,
        status=201,
        public=True,
    )
    def post(self, context: RequestContext) -> NewToken:
        player, passed = _check_credentials(context)
        return NewToken(issue_token(player, passed_second_factor=passed))

    @operation("list_tokens", "List your tokens", query=PageQuerySerializer, response=page_of(TokenInfo))
    def get(self, context: RequestContext) -> object:
        def show(token: Token) -> TokenInfo:
            is_current = token.pk == context.credential.token_id
            return TokenInfo(token.pk, token.prefix, format_datetime(token.created_at), is_current)

        return paginate(context, Token.objects.filter(player=context.user), show)


class CurrentTokenEndpoint(Endpoint):
    @operation("revoke_current_token", "Revoke the token that makes this call", response=None, status=204)
    def delete(self, context: RequestContext) -> None:
        """Browser sessions that were opened with the token end too."""
        _revoke(context, context.credential.token_id)


class TokenDetailEndpoint(Endpoint):
    @operation("revoke_token", "Revoke one of your tokens", response=None, status=204)
    def delete(self, context: RequestContext, token_id: int) -> None:
        """Browser sessions that were opened with the token end too."""
        _revoke(context, token_id)


class PasswordEndpoint(Endpoint):
    scheduling = Scheduling(pool="passwords")
    authentication_classes = (auth.TokenAuthentication, auth.SessionAuthentication, auth.ReplacedSessionAuthentication)

    @operation("set_password", "Set or change your password", body=NewPasswordSerializer, response=None, status=204)
    def put(self, context: RequestContext) -> None:
        """Changing a password revokes your other tokens and sessions. The request is safe to repeat."""
        if context.tenant:
            raise ServiceError("app_player_password")
        set_password(context.request, context.user.pk, keep_token=context.credential.token_id, **context.data)


class SignInSerializer(fields.InputSerializer):
    username = username_field(required=False)
    password = password_field("The player's password. Leave both out to sign in with your token.", required=False)
    code = code_field()


class SessionBan(Struct):
    """The message that staff gave, which may be empty, and the ban's end if it has one."""

    why: str
    until: Timestamp | None = None


class Session(Struct):
    """Who is signed in. `username` and `display_name` are null for a visitor, and while the player has a `ban`."""

    username: str | None
    has_password: bool
    display_name: str | None = None
    ban: SessionBan | UnsetType = UNSET
    guest: Annotated[bool, Meta(description="They have no password, passkey or provider.")] | UnsetType = UNSET
    recovering: (
        Annotated[bool, Meta(description="A link from staff signed them in, so a new password needs no current one.")]
        | UnsetType
    ) = UNSET


def session_of(request: HttpRequest, player: Player | None) -> Session:
    if player is None:
        return Session(None, False)
    state = {"guest": is_guest(player), "recovering": is_recovering(request.session)}
    return Session(player.username, player.has_usable_password(), player.shown_name, UNSET, **state)


def open_session(request: HttpRequest, player: Player, token_id: int | None) -> Session:
    """Sign a browser in. If a token is named, the session ends with it."""
    login(request, player)
    request.session[TOKEN_ID] = token_id
    if player.app_id:
        token = Token.objects.filter(pk=token_id or 0).first()
        request.session.set_expiry(to_datetime(token.expires_at if token and token.expires_at else 0))
    elif not player.is_staff:  # a staff session opens the admin too, so it keeps the admin's lifetime
        auth.renew_session(request)
    return session_of(request, player)


class SessionsEndpoint(Endpoint):
    scheduling = Scheduling(pool="passwords")
    authentication_classes = (auth.TokenAuthentication,)

    @operation("create_session", "Sign a browser in", body=SignInSerializer, response=Session, status=201, public=True)
    def post(self, context: RequestContext) -> Session:
        """Sets the `sessionid` and `csrftoken` cookies. Send a bearer token, or a username and a password.

        A password also needs the `csrftoken` cookie, from `GET /sessions/current`, and its value in `X-CSRFToken`.
        A session that a token opened ends when that token is revoked or expires.
        """
        if not context.data:
            return open_session(context.request, self._by_token(context), context.credential.token_id)
        player, passed = self._by_password(context)
        session = open_session(context.request, player, None)
        if passed:
            second_factor.note_passed(context.request, player)
        return session

    def _by_password(self, context: RequestContext) -> tuple[Player, bool]:
        if missing := {"username", "password"} - set(context.data):
            raise combined(ServiceError("credentials_incomplete", field=name) for name in missing)
        # Another site could post a form that signs the browser in as its own player. A token needs no such check.
        auth.SessionAuthentication().enforce_csrf(self.request)
        return _check_credentials(context)

    def _by_token(self, context: RequestContext) -> Any:
        if context.user is None:
            raise ServiceError("credentials_missing")
        if context.credential.key_id:
            raise ServiceError("key_opens_no_session")
        if context.user.is_staff:
            raise ServiceError("staff_need_password")
        return context.user


class CurrentSessionEndpoint(Endpoint):
    @operation("get_session", "See who is signed in", response=Session, public=True)
    def get(self, context: RequestContext) -> Session:
        """Works without signing in too. Sets the `csrftoken` cookie."""
        get_token(context.request)
        if ban := context.request.META.get(WHY_SIGNED_OUT):
            return Session(None, False, ban=SessionBan(**ban.params))
        return session_of(context.request, context.user)

    @operation("end_session", "Sign this browser out", response=None, status=204)
    def delete(self, context: RequestContext) -> None:
        logout(context.request)


class SessionTokenEndpoint(Endpoint):
    @operation("hand_over_session", "Revoke this session's token, and keep the session", response=None, status=204)
    def delete(self, context: RequestContext) -> None:
        """Call this from a guest's browser, with the cookies from `POST /sessions` and no bearer token.

        If the session depends on no token, nothing happens, so the call can be repeated.
        """
        if not context.credential.session_key:
            raise ServiceError("needs_session")
        hand_over(context.request.session, context.user)
