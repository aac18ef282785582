"""Issuing tokens, and finding the caller behind a bearer token, an app's key or a browser's session."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from accounts.integrations.services.apps import secret_digest
from accounts.integrations.services.users import player_of
from accounts.ledger.services.seasons import awaits_season_sql
from accounts.models import App, AppKey, Player, Token
from accounts.players.services import second_factor
from accounts.players.services.bans import require_not_banned
from accounts.players.services.revocation import revoke_tokens
from blackjack_api.core import idempotency
from blackjack_api.core.db import group_commit
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.rate_limits import spend_for_app
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.ids import PLAYER_HEADER, parse_external_id
from blackjack_api.values.times import to_milliseconds

REPLACED = "replaced"  # the key under which a session that a password change ended keeps its old data
MAX_PER_PLAYER = 100  # a new one then revokes the oldest
_APP_TOKEN_PREFIX = "bju_"

# The columns that authentication loads. `Player.from_db` needs them in the model's order.
_PLAYER_COLUMNS = "id is_superuser username is_active is_staff is_bot display_name app_id external_id has_limits"
_PLAYER_FIELDS = _PLAYER_COLUMNS.split()
_PLAYER = ", ".join([*(f"player.{name}" for name in _PLAYER_FIELDS), awaits_season_sql("player")])
_TOKENS = "accounts_token token JOIN accounts_player player ON player.id = token.player_id"
_FIND_TOKEN = f"SELECT token.id, {_PLAYER} FROM {_TOKENS} WHERE token.digest = %s AND player.app_id IS NULL"
_FIND_APP_TOKEN = (
    f"SELECT token.id, app.requests_per_minute, {_PLAYER} FROM {_TOKENS}"
    " JOIN accounts_app app ON app.id = player.app_id AND app.is_active WHERE token.expires_at > %s AND token.{} = %s"
)
_APP_TOKEN_BY = {column: _FIND_APP_TOKEN.format(column) for column in ("digest", "id")}
_FIND_KEY = (
    f"SELECT appkey.id, app.id, app.requests_per_minute, {_PLAYER} FROM accounts_appkey appkey"
    " JOIN accounts_app app ON app.id = appkey.app_id AND app.is_active"
    " LEFT JOIN accounts_player player ON player.app_id = app.id AND player.external_id = %s WHERE appkey.digest = %s"
)


class Credential(NamedTuple):
    """How a request was authenticated: by a token, an app's key or a session. It is DRF's `request.auth`."""

    player: Player | None  # None for an app's key alone
    token_id: int | None = None
    session_key: str | None = None
    session_hash: str | None = None
    key_id: int | None = None
    app_id: int | None = None  # the caller's tenant; None for the public
    app_requests_per_minute: int = 0

    @property
    def key_holder(self) -> int:
        """The id under which this caller's idempotency keys are stored."""
        if self.player is None:
            return -(self.app_id or 0)
        if self.app_id:
            return idempotency.holder_for_user(self.app_id, self.player.external_id or "")
        return self.player.pk

    def can(self, permission: str) -> bool:
        player = self.player
        return player is not None and player.is_staff and not self.app_id and player.has_perm(permission)

    def require(self, permission: str, instead: str = "") -> None:
        if not self.can(permission):
            raise ServiceError("needs_permission", permission=permission, hint=instead)

    def manages_tenant(self, app_id: int | None) -> bool:
        """Return whether this is that app's key with no player. Within its tenant, it may do what staff may."""
        return self.player is None and app_id == self.app_id


def issue_token(
    player: Player,
    *,
    sign_up_digest: str | None = None,
    expires_at: int | None = None,
    link_secret: str | None = None,
    passed_second_factor: bool = False,
) -> str:
    secret = f"{_APP_TOKEN_PREFIX if player.app_id else 'bj_'}{secrets.token_urlsafe(32)}"
    details = {"prefix": secret[:9], "sign_up_digest": sign_up_digest, "expires_at": expires_at}
    details["link_digest"] = link_secret and secret_digest(link_secret)
    with write_transaction():
        lock_player(player.pk)
        Token.objects.create(
            player=player, digest=secret_digest(secret), passed_second_factor=passed_second_factor, **details
        )
        if surplus := list(player.tokens.order_by("-pk").values_list("pk", flat=True)[MAX_PER_PLAYER:]):
            revoke_tokens(player.pk, surplus)
    return secret


def _fetch(sql: str, parameters: Sequence[Any]) -> Any:
    return next(iter(group_commit.read(sql, parameters)), None)


def _player(values: Sequence[Any]) -> Player:
    player = Player.from_db("default", _PLAYER_FIELDS, values[:-1])
    player.awaits_season = bool(values[-1])
    return player


def find_token(secret: str) -> Credential | None:
    if secret.startswith(_APP_TOKEN_PREFIX):
        credential = _find_app_token("digest", secret_digest(secret))
    else:
        row = _fetch(_FIND_TOKEN, [secret_digest(secret)])
        credential = Credential(_player(row[1:]), row[0]) if row else None
    if credential and credential.player:
        require_not_banned(credential.player)
        if second_factor.token_falls_short(credential.token_id or 0, credential.player):
            raise ServiceError("token_without_second_factor")
    return credential


def _find_app_token(column: str, value: object) -> Credential | None:
    if not (row := _fetch(_APP_TOKEN_BY[column], [to_milliseconds(timezone.now()), value])):
        return None
    player = _player(row[2:])
    return Credential(player, row[0], app_id=player.app_id, app_requests_per_minute=row[1])


def find_key(secret: str, acting_for: str | None, request_key: str | None) -> Credential | None:
    try:
        external_id = "" if acting_for is None else parse_external_id(acting_for)
    except ValueError as error:
        raise invalid_field(PLAYER_HEADER, error) from None
    if not (row := _fetch(_FIND_KEY, [external_id, secret_digest(secret)])):
        return None
    key_id, app_id, limit, *found = row
    player = None
    if found[0]:
        player = _player(found)
    elif external_id:
        spend_for_app(app_id, limit)  # the throttle runs only after the player has been created
        player = player_of(app_id, external_id, request_key)[0]
    if player:
        require_not_banned(player, forbidden=True)
    return Credential(player, key_id=key_id, app_id=app_id, app_requests_per_minute=limit)


def own_currency_app_of(secret: str) -> App | None:
    """Return the app of a key, if it is enabled and has its own currency."""
    return App.objects.filter(keys__digest=secret_digest(secret), is_active=True, currency=App.Currency.OWN).first()


def revoked_among(credentials: set[Credential]) -> set[Credential]:
    now = timezone.now()

    def still_valid(rows: QuerySet[Any], field: str) -> set[object]:
        asked = {getattr(each, field) for each in credentials} - {None}
        return {None, *rows.filter(pk__in=asked).values_list("pk", flat=True)}

    valid = {
        "token_id": still_valid(Token.objects.exclude(expires_at__lte=to_milliseconds(now)), "token_id"),
        "session_key": still_valid(Session.objects.filter(expire_date__gt=now), "session_key"),
        "key_id": still_valid(AppKey.objects.all(), "key_id"),
        "app_id": still_valid(App.objects.filter(is_active=True), "app_id"),
    }
    enabled = Player.objects.filter(pk__in={each.player.pk for each in credentials if each.player}, is_active=True)
    players = enabled.only("password", "sessions_ended_at", "is_staff").in_bulk()

    def lacks_second_factor(each: Credential, player: Player) -> bool:
        if each.session_key:
            return second_factor.is_required(player) and not second_factor.stored_session_passed(each.session_key)
        return second_factor.token_falls_short(each.token_id or 0, player)

    def is_valid(each: Credential) -> bool:
        if not all(getattr(each, field) in values for field, values in valid.items()):
            return False
        if each.player is None:
            return True
        player = players.get(each.player.pk)
        if player is None or lacks_second_factor(each, player):
            return False
        return not each.session_key or player.get_session_auth_hash() == each.session_hash

    return {each for each in credentials if not is_valid(each)}


def session_credential(player: Player, token_id: int | None) -> Credential | None:
    """Return the credential of a session, unless its token has ended. The caller checks for a ban."""
    if player.app_id:
        return _find_app_token("id", token_id or 0)
    # Revoking a token deletes its sessions, but cannot see one whose sign-in is still under way.
    return Credential(player) if token_id is None or Token.objects.filter(pk=token_id).exists() else None
