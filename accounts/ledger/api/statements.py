"""A player's ledger as pages or CSV. The list of their hands uses the same filters, paging and downloads."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, NamedTuple

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiResponse
from msgspec import UNSET, Meta, Struct, UnsetType

from accounts.ledger.services.transactions import bankroll_change
from accounts.models import Transfer
from blackjack_api.core.api import fields, paging
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.exports import CSV, csv_response
from blackjack_api.core.api.schema import reference, response_header
from blackjack_api.values import dates
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.ids import ME, TABLE_ID_OR_ME, solo_id
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.scalars import parse_choice
from blackjack_api.values.times import Timestamp, format_datetime
from blackjack_api.values.views import TournamentId

CSV_PAGE = 1000

_TIMES = (Timestamp, Timestamp | None)
_MOMENT = {"type": "string", "anyOf": [{"format": "date"}, {"format": "date-time"}]}


def _parse_table(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(TABLE_ID_OR_ME, value.strip()):
        raise ValueError("Give a table's id, such as classic. GET /api/v1/tables lists them.")
    return value.strip().lower()


def table_field(help_text: str) -> fields.Parsed:
    return fields.Parsed(_parse_table, {"type": "string", "pattern": f"^(?:{TABLE_ID_OR_ME})$"}, help_text)


def moment_field(help_text: str) -> fields.Parsed:
    """Make a field for a date or time. Its value stays text until `tz` is known, which decides the instant."""

    def check(value: object) -> str:
        dates.parse_start(value)
        return str(value)

    return fields.Parsed(check, _MOMENT, help_text)


class PeriodSerializer(fields.InputSerializer):
    since = moment_field("From this date or time on.")
    until = moment_field("Up to and including this date or time.")
    tz = fields.Parsed(
        dates.parse_zone,
        {"type": "string"},
        "A time zone, such as Europe/Paris, for dates, times without an offset, and CSV. Without it: UTC.",
    )

    def get_fields(self) -> dict[str, Any]:
        # `from` is a keyword, so it cannot be declared above.
        return super().get_fields() | {
            "from": moment_field("Another name for `since`."),
            "to": moment_field("Another name for `until`."),
        }


class StatementFilterSerializer(PeriodSerializer):
    table = table_field("Only this table: its id, or @me.")


class PeriodDownloadSerializer(PeriodSerializer):
    spreadsheet = fields.Parsed(
        dates.parse_zone,
        {"type": "string"},
        "A time zone, such as Europe/Paris. The file then suits a spreadsheet: it starts with a byte-order mark, and"
        " its times are local ones, such as 2027-01-31 19:30:00.",
    )


class DownloadQuerySerializer(StatementFilterSerializer, PeriodDownloadSerializer):
    pass


class PeriodPageSerializer(PeriodSerializer, paging.PageQuerySerializer):
    format = fields.Parsed(
        lambda value: parse_choice(value, ("json", "csv")),
        {"type": "string"},
        "With `csv`, the response is the same as from this route with `.csv` added, and has the type given there.",
    )


class StatementQuerySerializer(StatementFilterSerializer, PeriodPageSerializer):
    pass


def _read_bound(data: dict[str, Any], name: str, alias: str, parse: Callable[..., datetime]) -> datetime | None:
    if name in data and alias in data:
        raise ServiceError("duplicate_filter", field=alias, other=name)
    given = name if name in data else alias
    try:
        return parse(data[given], data.get("tz", UTC)) if given in data else None
    except ValueError as error:
        raise invalid_field(given, error) from None


def read_table_id(context: RequestContext) -> str | None:
    table: str | None = context.data.get("table")
    return solo_id(context.viewer or 0) if table == ME else table


def read_period(data: dict[str, Any]) -> tuple[datetime | None, datetime | None]:
    since, until = (
        _read_bound(data, "since", "from", dates.parse_start),
        _read_bound(data, "until", "to", dates.parse_end),
    )
    if since and until and until < since:
        raise ServiceError("period_reversed", field="until" if "until" in data else "to")
    return since, until


def read_filters(context: RequestContext, time_field: str) -> dict[str, Any]:
    since, until = read_period(context.data)
    lookups = {f"{time_field}__gte": since, f"{time_field}__lte": until, "table": read_table_id(context)}
    return {lookup: value for lookup, value in lookups.items() if value is not None}


def _every_page(context: RequestContext, rows: QuerySet[Any], key: list[str]) -> Iterator[list[Any]]:
    remaining = rows = rows.order_by(*(f"-{name}" for name in key))
    while page := list(remaining[:CSV_PAGE]):
        yield page
        remaining = rows.filter(paging.rows_after(key, [getattr(page[-1], name) for name in key]))


class Sheet(NamedTuple):
    """Turns structs of the type `shape` into CSV rows. Fields that have a default are left out."""

    shape: type[msgspec.Struct]
    options: dict[str, Any]

    @property
    def _columns(self) -> list[Any]:
        return [column for column in msgspec.structs.fields(self.shape) if column.required]

    @property
    def header(self) -> list[str]:
        zone = self.options.get("spreadsheet")
        return [f"{each.name} ({zone})" if zone and each.type in _TIMES else each.name for each in self._columns]

    def rows(self, lines: Iterable[msgspec.Struct]) -> Iterator[list[object]]:
        columns = self._columns
        return ([self._cell(getattr(line, each.name), each.type) for each in columns] for line in lines)

    def _cell(self, value: Any, kind: object) -> object:
        if value and kind in _TIMES and (zone := self.options.get("spreadsheet")):
            return f"{datetime.fromisoformat(value).astimezone(zone):%Y-%m-%d %H:%M:%S}"
        if value and kind in _TIMES and (zone := self.options.get("tz")):
            return datetime.fromisoformat(value).astimezone(zone).isoformat(timespec="milliseconds")
        if kind == Money:
            return Decimal(value)
        return " ".join(value) if isinstance(value, list) else value

    def response(self, filename: str, pages: Iterable[Iterable[msgspec.Struct]]) -> HttpResponseBase:
        return csv_response(filename, self.header, map(self.rows, pages), for_spreadsheet="spreadsheet" in self.options)


class Statement(NamedTuple):
    """A list of a player's `rows`, each shown as a `shape`, newest first by `time_field` or else by id."""

    rows: QuerySet[Any]
    show: Callable[[Any], msgspec.Struct]
    shape: type[msgspec.Struct]
    filename: str
    time_field: str | None

    @property
    def _key(self) -> dict[str, Any]:
        return ({self.time_field: paging.TimeKey} if self.time_field else {}) | {"id": paging.IntegerKey}

    def page(self, context: RequestContext, show_all: Callable[[list[Any]], Iterator[object]] | None = None) -> object:
        """Return one page, or the CSV if it was asked for. `show_all` replaces `show`, to add what CSV leaves out."""
        if context.data.get("format") == "csv":
            return self.download(context)
        return paging.paginate_in_chunks(context, self.rows, show_all or partial(map, self.show), self._key)

    def pages(self, context: RequestContext) -> Iterator[Iterator[msgspec.Struct]]:
        return (map(self.show, page) for page in _every_page(context, self.rows, list(self._key)))

    def download(self, context: RequestContext) -> HttpResponseBase:
        return Sheet(self.shape, context.data).response(self.filename, self.pages(context))


def download_operation(
    operation_id: str, summary: str, query: type[PeriodSerializer] = DownloadQuerySerializer
) -> Callable[..., Any]:
    """Declare a CSV download. It has its own route, so that generated clients get one type from each route."""
    return operation(
        operation_id,
        summary,
        query=query,
        response=None,
        other_responses={(200, CSV): OpenApiResponse({"type": "string"}, "Every matching row, newest first.")},
        headers=[response_header("Content-Disposition", "The name for the file.", [200])],
    )


LEDGER_KINDS = ("grant", "refill", "adjustment", "transfer", "buy_in", "top_up", "cash_out")

TableName = (
    Annotated[str, Meta(description="The table's present name; null if it no longer admits you.")] | None | UnsetType
)


class LedgerLine(Struct):
    """One change of the bankroll. `amount` is negative for a debit, and `balance` is the bankroll after it.

    `from_bankroll` says that the table takes each bet straight from the bankroll, so that a `buy_in` is a bet.
    With `tournament`, a `buy_in` is the fee, and a `cash_out` is the prize or the fee given back.
    """

    id: int
    at: Timestamp
    kind: Annotated[str, Meta(extra_json_schema=reference("LedgerKind"))]
    amount: Money
    balance: Money
    table: str | None
    reason: str
    table_name: TableName = UNSET
    from_bankroll: bool | UnsetType = UNSET
    tournament: TournamentId = UNSET


def ledger_line(transfer: Transfer) -> LedgerLine:
    amounts = format_money(bankroll_change(transfer)), format_money(transfer.balance or 0)
    return LedgerLine(
        transfer.pk, format_datetime(transfer.at), transfer.kind, *amounts, transfer.table, transfer.reason
    )


def ledger_of(context: RequestContext) -> Statement:
    filters = read_filters(context, "at")
    rows = Transfer.objects.filter(player=context.user, **filters)
    # Ids give the exact order of the balances. A filtered list goes by time instead, as its indexes do.
    return Statement(rows, ledger_line, LedgerLine, "ledger.csv", time_field="at" if filters else None)


class LedgerDownloadEndpoint(Endpoint):
    @download_operation("download_ledger", "Download the changes of your bankroll as CSV")
    def get(self, context: RequestContext) -> object:
        return ledger_of(context).download(context)
