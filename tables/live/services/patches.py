"""What has changed between two views of a table."""

from itertools import zip_longest
from typing import Any

from msgspec import UNSET
from msgspec.structs import astuple

from blackjack_api.values.events import HandView, ShoeView
from blackjack_api.values.views import DealerView, SeatView, TableView, You

# Each of these must encode all its fields that are not UNSET, under their own names.
_COMPARED_BY_FIELD = frozenset({TableView, SeatView, DealerView, You, HandView, ShoeView})


def view_patch(old: TableView, new: TableView) -> dict[str, Any] | None:
    """Return each new value under its JSON Pointer (RFC 6901), or None if only the whole view will do.

    A patch cannot remove anything, so whatever has lost a field or an item is replaced whole.
    """
    patch: dict[str, Any] = {}
    _compare(old, new, "", patch)
    return None if "" in patch else patch


def _compare(old: Any, new: Any, path: str, patch: dict[str, Any]) -> None:
    changed: list[tuple[str | int, Any, Any]]
    kind = type(new)
    if kind is type(old) and kind in _COMPARED_BY_FIELD:
        fields = zip(new.__struct_fields__, astuple(old), astuple(new), strict=True)
        changed = [(name, before, after) for name, before, after in fields if before != after]
    elif kind is list and old and len(old) <= len(new) and type(new[0]) in _COMPARED_BY_FIELD:
        items = enumerate(zip_longest(old, new))
        changed = [(index, before, after) for index, (before, after) in items if before != after]
    else:
        patch[path] = new
        return
    for key, before, after in changed:
        if after is UNSET:
            patch[path] = new
            return
        _compare(before, after, f"{path}/{key}", patch)
