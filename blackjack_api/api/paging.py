"""Lists, paged by a cursor that holds the sort key of the last row. A late page costs what the first does."""

import base64
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Any

import msgspec
from django.db.models import Q, QuerySet
from django.utils.http import urlencode

from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call
from blackjack_api.values.refusals import invalid_field

DEFAULT_PAGE = 50
LARGEST_PAGE = 200

# The types of a sort key. A cursor comes from outside, so each admits only what a database can compare.
WholeKey = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
SlugKey = Annotated[str, msgspec.Meta(pattern=r"\A[-a-z0-9_]*\Z")]
TimeKey = Annotated[datetime, msgspec.Meta(tz=True)]


class PageQuery(fields.Input):
    cursor = fields.text("Where to go on. Follow `next` instead of building it.", 400)
    limit = fields.whole(f"Items on a page; {DEFAULT_PAGE} unless given.", 1, LARGEST_PAGE)


@cache
def page_of(item: type) -> type:
    """The shape of a page, for the schema."""
    members: Any = [("results", list[item]), ("next", str | None)]  # type: ignore[valid-type]
    return msgspec.defstruct(f"{item.__name__}Page", members)


def rows_after(names: Sequence[str], values: Sequence[Any]) -> Q:
    earlier = Q(**{f"{names[0]}__lt": values[0]})
    # An index can start from the plain bound, but not from an "or".
    bound = Q(**{f"{names[0]}__lte": values[0]})
    return bound & (earlier | rows_after(names[1:], values[1:])) if names[1:] else earlier


def _read_cursor(cursor: str, types: Sequence[Any]) -> Sequence[Any]:
    try:
        shape: Any = tuple[tuple(types)]  # type: ignore[misc]
        values: Sequence[Any] = msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
        if any(isinstance(value, datetime) and not 1970 <= value.year < 9999 for value in values):
            raise ValueError
    except (ValueError, msgspec.MsgspecError):
        raise invalid_field("cursor", "This is no cursor of this list. Follow the `next` of a page.") from None
    return values


def paginate(
    call: Call, rows: QuerySet[Any], show: Callable[[Any], object], key: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A page of rows, descending by `key`: the names and types of fields that are unique together."""
    key = key or {"id": WholeKey}
    limit = call.data.get("limit", DEFAULT_PAGE)
    if "cursor" in call.data:
        rows = rows.filter(rows_after(list(key), _read_cursor(call.data["cursor"], list(key.values()))))
    found = list(rows.order_by(*(f"-{name}" for name in key))[: limit + 1])
    next_url = None
    if len(found) > limit:
        last = msgspec.json.encode([getattr(found[limit - 1], name) for name in key])
        query = {name: str(value) for name, value in call.request.GET.items() if name.strip().lower() != "cursor"}
        query["cursor"] = base64.urlsafe_b64encode(last).decode().rstrip("=")
        next_url = call.request.build_absolute_uri(f"{call.request.path}?{urlencode(query)}")
    return {"results": [show(row) for row in found[:limit]], "next": next_url}
