"""Pieces that the admin's pages share: columns, guarded lists, filters and form fields."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.html import format_html

from blackjack_api.core.admin.merging import MergingForm as MergingForm
from blackjack_api.core.admin.player_links import with_player_links
from blackjack_api.core.admin.time_zones import format_clock, format_day
from blackjack_api.values import dates
from blackjack_api.values.money import format_optional

_TIME = '<span class="keep">{},</span> <span class="keep">{}</span>'


def _column(field: str, kind: str, show: Callable[[Any], str | None], **options: Any) -> Callable[[Any], str]:
    def column(row: Any) -> str:
        return show(getattr(row, field)) or "-"

    column.__name__ = f"{field}_{kind}"
    decorated: Callable[[Any], str] = admin.display(column, **options)
    return decorated


def money_column(field: str, title: str | None = None, *, sortable: bool = False) -> Callable[[Any], str]:
    """Make a column that shows a field of cents as money."""
    title = title or field.replace("_", " ")
    return _column(field, "money", format_optional, description=title, ordering=field if sortable else None)


def time_column(field: str, title: str | None = None, *, sortable: bool = False) -> Callable[[Any], str]:
    def show(moment: datetime | None) -> str | None:
        return format_html(_TIME, format_day(moment), format_clock(moment)) if moment else None

    return _column(field, "time", show, description=title or field, ordering=field if sortable else None)


def text_column(field: str, title: str | None = None) -> Callable[[Any], str]:
    """Make a plain text column. Django would link to a related row, even for staff who may not view it."""
    return _column(field, "text", lambda value: str(value or ""), description=title or field)


class CappedPaginator(Paginator):  # type: ignore[type-arg]
    """Stops counting at MAX_COUNTED, so that huge lists stay quick. Filters reach the remaining rows."""

    MAX_COUNTED = 5000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[: self.MAX_COUNTED].count())


class GuardedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Allows only the listed filters. By default a URL can filter by any column, and so guess a hidden card or hash."""

    lookups: tuple[str, ...] = ()
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_list_display(self, request: HttpRequest) -> Any:
        return with_player_links(request, super().get_list_display(request))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        filters = [name for name in self.list_filter if isinstance(name, str)]
        # `since` and `until` are not columns. PeriodFilter consumes them; without it Django rejects them as unknown.
        return lookup.removesuffix("__exact") in (*self.lookups, *filters, "since", "until")

    def construct_change_message(self, request: HttpRequest, form: Any, formsets: Any, add: bool = False) -> Any:
        if isinstance(form, MergingForm):
            return form.change_message(added=add)
        return super().construct_change_message(request, form, formsets, add)


class ReadOnlyAdmin(GuardedAdmin):
    """A read-only admin. Its pages show `list_display` and nothing else, so that a secret cannot slip in."""

    ordering: ClassVar[tuple[str, ...]] = ("-id",)
    sortable_by = ()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_list_display(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission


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


class ChoiceFilter(admin.SimpleListFilter):
    """A filter that narrows its list even while nothing is chosen, so that "All" would be the wrong word."""

    unchosen: str

    def choices(self, changelist: Any) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": self.unchosen}, *others]


_BOUNDS = {"since": ("gte", dates.parse_start), "until": ("lte", dates.parse_end)}
_SHORTCUTS = {"Last 24 hours": timedelta(hours=24), "Last 7 days": timedelta(days=7)}


class PeriodFilter(admin.ListFilter):
    """Filters a list's `time_field` by a start and an end, read like the API's dates but in the operator's zone."""

    title = "period"
    template = "admin/period_filter.html"

    def __init__(self, request: HttpRequest, params: Any, model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.typed = {name: params.pop(name, [""])[-1].strip() for name in _BOUNDS}
        self.other_parameters = [each for each in request.GET.items() if each[0] not in (*_BOUNDS, "p")]
        self._column = model_admin.time_field

    def has_output(self) -> bool:
        return True

    def expected_parameters(self) -> list[str | None]:
        return list(_BOUNDS)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        zone = timezone.get_current_timezone()
        for name, (comparison, parse) in _BOUNDS.items():
            try:
                if self.typed[name]:
                    queryset = queryset.filter(**{f"{self._column}__{comparison}": parse(self.typed[name], zone)})
            except ValueError as error:
                messages.error(request, f"{'From' if name == 'since' else 'To'}: {error}")
                return queryset.none()
        return queryset

    def choices(self, changelist: Any) -> Any:
        today = timezone.localdate()
        last_night = {"since": f"{today - timedelta(days=1)} 18:00", "until": f"{today} 06:00"}
        yield {"display": "Today", "query_string": changelist.get_query_string({"since": today}, ["until"])}
        yield {"display": "Last night", "query_string": changelist.get_query_string(last_night)}
        for label, span in _SHORTCUTS.items():
            since = f"{timezone.localtime(timezone.now() - span):%Y-%m-%d %H:%M}"
            yield {"display": label, "query_string": changelist.get_query_string({"since": since}, ["until"])}
        yield {"display": "Any time", "query_string": changelist.get_query_string(remove=list(_BOUNDS))}
