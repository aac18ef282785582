"""The endpoint with which an app makes or updates a table under its own id."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiResponse
from msgspec import UNSET

from accounts.integrations.api.endpoints import ExternalIdEndpoint, app_operation
from accounts.models import MAX_GROUP_LENGTH
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext, respond
from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.scalars import parse_text
from blackjack_api.values.views import TableView
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.lobby.api.table_list import NewTableSerializer
from tables.lobby.services.app_tables import WantedTable, find_table, put_table
from tables.play.api.game_fields import without_nulls
from tables.play.presenters.table_view import table_view


class AppTableSerializer(NewTableSerializer):
    group = fields.Parsed(
        lambda value: "" if value == "" else parse_text(value, MAX_GROUP_LENGTH),
        {"type": "string", "maxLength": MAX_GROUP_LENGTH},
        "Only the users in this group see the table. Null or empty for all of your users.",
    )
    example = {"name": "Lobby", "rules": {"drop_in": True}}

    def to_internal_value(self, data: Any) -> Any:
        # `takes_null` would also take the word "none", and so show the table of a group with that name to everyone.
        if isinstance(data, Mapping) and data.get("group", "") is None:
            data = {**data, "group": ""}
        return super().to_internal_value(data)


class AppTableEndpoint(ExternalIdEndpoint):
    @app_operation(
        "put_app_table",
        "Make or change one of an app's tables",
        body=AppTableSerializer,
        response=TableView,
        other_responses={201: OpenApiResponse(TableView, "The table is new.")},
    )
    def put(self, context: RequestContext, external_id: str) -> HttpResponseBase:
        """The table is a listed one. A field or a rule that is left out stays as it is, and its variant is fixed."""
        data, app_id = context.data, context.credential.app_id
        if unexpected := sorted(name for name, value in data.items() if value and name not in WantedTable._fields):
            raise combined(ServiceError("app_table_is_listed", field=name) for name in unexpected)
        if (variant := data.get("variant")) is None:
            variant = table.variant if (table := find_table(app_id, external_id)) else DEFAULT_VARIANT
        rules = without_nulls(data.get("rules", {}), VARIANTS[variant], hot_seat=False)
        wanted = WantedTable(data["name"], variant, rules, data["group"] or None if "group" in data else UNSET)
        snapshot, is_new = put_table(app_id, external_id, wanted)
        return respond(table_view(snapshot, None), 201 if is_new else 200)
