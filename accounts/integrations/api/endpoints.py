"""What the endpoints for an app's key have in common."""

from functools import partial
from typing import Any

from blackjack_api.core.api.endpoints import Endpoint, operation
from blackjack_api.values.errors import invalid_field
from blackjack_api.values.ids import ESCAPED_SLASH, parse_external_id

app_operation = partial(operation, callers=("app",))


class ExternalIdEndpoint(Endpoint):
    """An endpoint whose path has the app's own name for a user or a table."""

    def take_shared_parameters(self, path: dict[str, Any], query: dict[str, Any]) -> None:
        try:
            path["external_id"] = parse_external_id(path["external_id"].replace(ESCAPED_SLASH, "/"))
        except ValueError as error:
            raise invalid_field("external_id", error) from None
