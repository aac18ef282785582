"""Database functions that Django lacks. Migrations import them from here."""

from typing import Any

from django.db.models import Func, IntegerField


class JSONArrayLength(Func):
    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length", **context)
