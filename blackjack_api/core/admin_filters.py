"""Filters that reach old rows in the admin's long lists."""

from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from blackjack_api.core import dates

_BOUNDS = {"since": ("gte", dates.parse_start), "until": ("lte", dates.parse_end)}
_SHORTCUTS = {"Last 24 hours": timedelta(hours=24), "Last 7 days": timedelta(days=7)}


class PeriodFilter(admin.ListFilter):
    """From and to, typed as for the API's statements. It bounds the column that the list names as `time_field`."""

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
        for name, (comparison, parse) in _BOUNDS.items():
            try:
                if self.typed[name]:
                    queryset = queryset.filter(**{f"{self._column}__{comparison}": parse(self.typed[name])})
            except ValueError as error:
                messages.error(request, f"{'From' if name == 'since' else 'To'}: {error}")
                return queryset.none()
        return queryset

    def choices(self, changelist: Any) -> Any:
        for label, span in _SHORTCUTS.items():
            since = f"{timezone.now() - span:%Y-%m-%d %H:%M}"
            yield {"display": label, "query_string": changelist.get_query_string({"since": since}, ["until"])}
        yield {"display": "Any time", "query_string": changelist.get_query_string(remove=list(_BOUNDS))}
