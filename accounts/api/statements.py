"""What a player's ledger and hands share: filters by date and table, and pages or CSV."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiResponse

from blackjack_api.core import dates, fields
from blackjack_api.core.endpoints import Call
from blackjack_api.core.exports import CSV, csv_response
from blackjack_api.core.money import Money
from blackjack_api.core.paging import PageQuery, TimeKey, WholeKey, paginate, rows_after
from blackjack_api.core.refusal import invalid_field
from blackjack_api.core.table_ids import TABLE_ID

CSV_PAGE = 1000
CSV_ANSWER = {(200, CSV): OpenApiResponse({"type": "string"})}

_MOMENT = {"type": "string", "anyOf": [{"format": "date"}, {"format": "date-time"}]}


def _parse_table(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(TABLE_ID, value.strip()):
        raise ValueError("Give a table's id, such as classic. GET /api/v1/tables lists them.")
    return value.strip().lower()


class StatementQuery(PageQuery):
    since = fields.Parsed(dates.parse_start, _MOMENT, "From this date or time on. UTC unless it has an offset.")
    until = fields.Parsed(dates.parse_end, _MOMENT, "Up to and including this date or time.")
    table = fields.Parsed(_parse_table, {"type": "string", "pattern": f"^{TABLE_ID}$"}, "Only this table, by its id.")
    format = fields.choice(
        "`csv` gives every matching row at once, whatever `limit` and `cursor` say.", ("json", "csv")
    )

    def get_fields(self) -> dict[str, Any]:
        # `from` is a keyword, so it cannot be declared above.
        return super().get_fields() | {
            "from": fields.Parsed(dates.parse_start, _MOMENT, "Another name for `since`."),
            "to": fields.Parsed(dates.parse_end, _MOMENT, "Another name for `until`."),
        }


def _either(data: dict[str, Any], name: str, alias: str) -> Any:
    if name in data and alias in data:
        raise invalid_field(alias, f"This is another name for {name}. Give only one of them.")
    return data.get(name, data.get(alias))


def read_filters(data: dict[str, Any], time_field: str) -> dict[str, Any]:
    since, until = _either(data, "since", "from"), _either(data, "until", "to")
    if since and until and until < since:
        raise invalid_field("until" if "until" in data else "to", "The period ends before it begins.")
    lookups = {f"{time_field}__gte": since, f"{time_field}__lte": until, "table": data.get("table")}
    return {lookup: value for lookup, value in lookups.items() if value is not None}


def _every_page(rows: QuerySet[Any], key: list[str]) -> Iterator[list[Any]]:
    remaining = rows = rows.order_by(*(f"-{name}" for name in key))
    while page := list(remaining[:CSV_PAGE]):
        yield page
        remaining = rows.filter(rows_after(key, [getattr(page[-1], name) for name in key]))


def _cell(value: Any, kind: object) -> object:
    if kind == Money:
        return Decimal(value)
    return " ".join(value) if isinstance(value, list) else value


def statement(
    call: Call,
    rows: QuerySet[Any],
    show: Callable[[Any], msgspec.Struct],
    *,
    shape: type[msgspec.Struct],
    filename: str,
    time_field: str | None,
) -> object:
    """Answer with a page of `rows` or all of them as CSV, newest first by `time_field`, or else by id."""
    key: dict[str, Any] = {time_field: TimeKey, "id": WholeKey} if time_field else {"id": WholeKey}
    if call.data.get("format") != "csv":
        return paginate(call, rows, show, key)
    columns = msgspec.structs.fields(shape)

    def cells(row: Any) -> list[object]:
        line = show(row)
        return [_cell(getattr(line, column.name), column.type) for column in columns]

    pages = (map(cells, page) for page in _every_page(rows, list(key)))
    return csv_response(filename, [column.name for column in columns], pages)
