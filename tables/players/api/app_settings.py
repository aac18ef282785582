"""The endpoint with which an app reads and changes its own settings."""

from msgspec import Struct

from accounts.integrations.api.endpoints import app_operation
from accounts.integrations.services.web_origins import MAX_ORIGINS, parse_origin, split_origins
from accounts.models import MAX_APP_NAME_LENGTH, USER_RIGHTS, App
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext
from blackjack_api.core.rate_limits import spend
from blackjack_api.values.money import Money, format_optional
from tables.play.api.game_fields import like_field
from tables.players.services.app_settings import AMOUNTS, CURRENCY, change_settings


class AppSettings(Struct):
    """An app's settings. Where one is null, the operator's policy applies; for `turn_seconds`, an hour."""

    name: str
    currency: str
    whole_amounts: bool
    starting_bankroll: Money | None
    refill_enabled: bool | None
    refill_below: Money | None
    refill_to: Money | None
    usual_table: str | None
    turn_seconds: int | None
    users_may: list[str]
    origins: list[str]


def _settings_of(app: App) -> AppSettings:
    values = {name: getattr(app, name) for name in AppSettings.__struct_fields__}
    values |= {name: format_optional(values[name]) for name in AMOUNTS}
    return AppSettings(**values | {"usual_table": app.usual_table or None})


class AppSettingsChangesSerializer(fields.InputSerializer):
    name = fields.text("The app's name.", MAX_APP_NAME_LENGTH)
    currency = fields.choice("With `own`, the balances stay in your database.", App.Currency.values)
    whole_amounts = fields.boolean("No amount has cents.")
    starting_bankroll = fields.money_or_zero("What a new player is granted. Null for the policy's.")
    refill_enabled = fields.boolean("A player who is broke may refill once a day. Null for the policy's.")
    refill_below = fields.money_or_zero("A refill is for those who have less than this. Null for the policy's.")
    refill_to = fields.money_or_zero("What they come to after a refill. Null for the policy's.")
    usual_table = like_field("The listed table whose game is played at @me. Null for the policy's.")
    turn_seconds = fields.integer("The time for each decision at @me. Null for an hour.", 1, 3600)
    users_may = fields.list_of(
        "What a minted token may do besides play. It replaces the earlier list.",
        fields.choice("", list(USER_RIGHTS)),
        len(USER_RIGHTS),
        split=lambda text: text.replace(",", " ").split(),
    )
    origins = fields.list_of(
        "The web origins whose pages may call the API with your users' tokens. It replaces the earlier list.",
        fields.Parsed(parse_origin, {"type": "string", "examples": ["https://example.com"]}, ""),
        MAX_ORIGINS,
        split=split_origins,
    )
    takes_null = (*AMOUNTS, "refill_enabled", "usual_table", "turn_seconds")
    example = {"turn_seconds": 60}


class AppSettingsEndpoint(Endpoint):
    @app_operation("get_app", "Read an app's settings", response=AppSettings)
    def get(self, context: RequestContext) -> AppSettings:
        return _settings_of(App.objects.get(pk=context.credential.app_id))

    @app_operation("change_app", "Change an app's settings", body=AppSettingsChangesSerializer, response=AppSettings)
    def patch(self, context: RequestContext) -> AppSettings:
        """A field that is left out stays. `currency` and `whole_amounts` can change only before the first player."""
        app, wanted = App.objects.get(pk=context.credential.app_id), dict(context.data)
        if any(wanted[name] != getattr(app, name) for name in wanted.keys() & CURRENCY):
            spend("changes of currency", app.pk)
        if "usual_table" in wanted:
            wanted["usual_table"] = wanted["usual_table"] or ""
        return _settings_of(change_settings(app.pk, wanted))
