"""A model field for compressed JSON."""

from typing import Any

from django.db import models

from blackjack_api.core.history_compression import unpack


class PackedJSONField(models.JSONField):
    """Reads what `history_compression.pack` made as the value that it stands for. SQL cannot look inside it."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return super().from_db_value(value and unpack(value), expression, connection)
