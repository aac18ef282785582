"""Turns players' names into links to their pages, for staff who may see players."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

VIEW_PLAYER = "accounts.view_player"


def player_link(player_id: int | None, name: object) -> str:
    if player_id is None:
        return "-"
    return format_html('<a href="{}">{}</a>', reverse("admin:accounts_player_change", args=[player_id]), name)


def _linked(column: Any, shown: str, player_field: str) -> Callable[[Any], str]:
    def link(row: Any) -> str:
        return player_link(getattr(row, f"{player_field}_id"), getattr(row, shown))

    link.__name__ = getattr(column, "__name__", f"{shown}_link")
    return admin.display(link, description=getattr(column, "short_description", shown))


def with_player_links(request: HttpRequest, columns: Iterable[Any], *, name_is_players: bool = False) -> list[Any]:
    """Replace each `text_column` of a player. With `name_is_players`, the column `name` leads to the row's player."""
    if not request.user.has_perm(VIEW_PLAYER):
        return list(columns)
    fields = {f"{field}_text": field for field in ("player", "user", "owner", "actor")}

    def replace(column: Any) -> Any:
        if field := fields.get(getattr(column, "__name__", "")):
            return _linked(column, field, field)
        return _linked(column, "name", "player") if name_is_players and column == "name" else column

    return [replace(column) for column in columns]
