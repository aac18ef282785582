"""Lists, paged by a cursor that holds the sort key of the last row. A late page costs what the first does."""

import base64
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Any

import msgspec
from django.db.models import Q, QuerySet
from django.utils.http import urlencode

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext
from blackjack_api.values.errors import ServiceError

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
PAGE_BYTES = 1_000_000  # a page ends with the item that takes it over this size

# The types of a sort key. A cursor comes from outside, so each admits only what a database can compare.
IntegerKey = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
SlugKey = Annotated[str, msgspec.Meta(pattern=r"\A[-a-z0-9_]*\Z")]
TimeKey = Annotated[datetime, msgspec.Meta(tz=True)]


class PageQuerySerializer(fields.InputSerializer):
    cursor = fields.text("Where the page starts. Follow `next` instead of building it.", 400)
    limit = fields.integer(f"Items on a page; {DEFAULT_PAGE_SIZE} unless given.", 1, MAX_PAGE_SIZE)


@cache
def page_of(item: type) -> type:
    """Return the struct for a page of `item`, for the schema."""
    members: Any = [("results", list[item]), ("next", str | None)]  # type: ignore[valid-type]
    return msgspec.defstruct(f"{item.__name__}Page", members)


def rows_after(names: Sequence[str], values: Sequence[Any]) -> Q:
    earlier = Q(**{f"{names[0]}__lt": values[0]})
    # An index can start from the plain bound, but not from an "or".
    bound = Q(**{f"{names[0]}__lte": values[0]})
    return bound & (earlier | rows_after(names[1:], values[1:])) if names[1:] else earlier


def read_cursor(cursor: str, types: Sequence[Any]) -> Sequence[Any]:
    try:
        shape: Any = tuple[tuple(types)]  # type: ignore[misc]
        values: Sequence[Any] = msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
        if any(isinstance(value, datetime) and not 1970 <= value.year < 9999 for value in values):
            raise ValueError
    except (ValueError, msgspec.MsgspecError):
        raise ServiceError("bad_cursor", field="cursor") from None
    return values


def next_url(context: RequestContext, last: Sequence[Any]) -> str:
    query = {name: str(value) for name, value in context.request.GET.items() if name.strip().lower() != "cursor"}
    query["cursor"] = base64.urlsafe_b64encode(msgspec.json.encode(last)).decode().rstrip("=")
    return context.request.build_absolute_uri(f"{context.request.path}?{urlencode(query)}")


def paginate(
    context: RequestContext, rows: QuerySet[Any], show: Callable[[Any], object], key: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Return a page of rows, descending by `key`: the names and types of fields that are unique together."""
    return paginate_in_chunks(context, rows, lambda chunk: map(show, chunk), key or {"id": IntegerKey})


def paginate_in_chunks(
    context: RequestContext,
    rows: QuerySet[Any],
    show: Callable[[list[Any]], Iterator[object]],
    key: dict[str, Any],
    batch_size: int = MAX_PAGE_SIZE + 1,
) -> dict[str, Any]:
    """Return a page, reading `batch_size` rows per query. `show` is consumed only for the items that are sent."""
    limit = context.data.get("limit", DEFAULT_PAGE_SIZE)
    last = read_cursor(context.data["cursor"], list(key.values())) if "cursor" in context.data else ()
    rows = rows.order_by(*(f"-{name}" for name in key))
    results: list[msgspec.Raw] = []
    size = 0
    while True:
        wanted = min(batch_size, limit + 1 - len(results))  # one more tells whether there is a next page
        chunk = list((rows.filter(rows_after(list(key), last)) if last else rows)[:wanted])
        items = show(chunk)
        for row in chunk:
            if len(results) == limit or size > PAGE_BYTES:
                return {"results": results, "next": next_url(context, last)}
            results.append(msgspec.Raw(msgspec.json.encode(next(items))))
            size += len(results[-1])
            last = [getattr(row, name) for name in key]
        if len(chunk) < wanted:
            return {"results": results, "next": None}
