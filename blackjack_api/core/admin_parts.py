"""Pieces that the admin's pages share."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils.functional import cached_property

from blackjack_api.core.money import format_optional


def money_column(field: str, title: str | None = None, *, sortable: bool = False) -> Callable[[Any], str]:
    """Shows a field of cents as money."""

    @admin.display(description=title or field.replace("_", " "), ordering=field if sortable else None)
    def column(row: Any) -> str:
        return format_optional(getattr(row, field)) or "-"

    column.__name__ = f"{field}_money"
    return column


class CappedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only so far, so that a list of a million rows is as quick as one of thousands. Filters reach the rest."""

    MOST_COUNTED = 5000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[: self.MOST_COUNTED].count())


class GuardedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Django lets a URL filter a list by any column, which would let a hidden card or a hash be guessed bit by bit."""

    lookups: tuple[str, ...] = ()
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        filters = [name for name in self.list_filter if isinstance(name, str)]
        return lookup.removesuffix("__exact") in (*self.lookups, *filters)


class ReadOnlyAdmin(GuardedAdmin):
    """Rows that only the services write. Pages show `list_display` and nothing else, so a secret cannot slip in."""

    ordering: ClassVar[tuple[str, ...]] = ("-id",)
    sortable_by = ()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ParsedField(forms.CharField):
    """A form field that is read by the same parser as the API's."""

    def __init__(self, parse: Callable[[str], Any], **options: Any) -> None:
        super().__init__(**options)
        self._parse = parse

    def clean(self, value: Any) -> Any:
        try:
            return self._parse(text) if (text := super().clean(value)) else text
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
