"""The endpoint with which an app mints a token for one of its users."""

from typing import Annotated

from django.utils import timezone
from msgspec import Meta, Struct

from accounts.integrations.api.endpoints import app_operation
from accounts.players.services.credentials import issue_token
from accounts.players.services.links import new_link_secret
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext
from blackjack_api.values.times import Timestamp, format_instant, to_milliseconds
from tables.players.api.app_users import _KEY_HEADER, UserEndpoint, _find_or_create

TOKEN_SECONDS = 3600
MAX_TOKEN_SECONDS = 30 * 24 * 3600


class TokenWishSerializer(fields.InputSerializer):
    seconds = fields.integer(f"How long it lasts; {TOKEN_SECONDS} unless given.", 1, MAX_TOKEN_SECONDS)


class UserToken(Struct):
    token: str
    expires_at: Timestamp
    link: Annotated[str, Meta(description="Signs the user into the built-in pages, once, until the token ends.")]


class AppTokensEndpoint(UserEndpoint):
    @app_operation(
        "mint_token",
        "Mint a token for a user",
        body=TokenWishSerializer,
        response=UserToken,
        status=201,
        repeatable=False,
        headers=[_KEY_HEADER],
    )
    def post(self, context: RequestContext, external_id: str) -> UserToken:
        """The token is for the user's browser or phone, which must never have the app's key."""
        expires_at = to_milliseconds(timezone.now()) + 1000 * context.data.get("seconds", TOKEN_SECONDS)
        secret = new_link_secret()
        token = issue_token(_find_or_create(context, external_id)[0], expires_at=expires_at, link_secret=secret)
        # A browser does not send what follows the #, so the secret is in no log, and a chat's preview cannot spend it.
        link = f"{context.request.build_absolute_uri('/')}#/link/{secret}"
        return UserToken(token, format_instant(expires_at), link)
