"""The report, from the running sums of each table and day, and the audit's verdict. Practice tables have no sums."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from blackjack_api.admin.graphs import day_chart
from blackjack_api.admin.parts import ReadOnlyAdmin, money_column
from blackjack_api.api.exports import csv_response, money_cell
from tables.admin.odds import expected_hold
from tables.audit.verdicts import audit_and_store, latest_verdict
from tables.models import DayTally, Table
from tables.store.recorder import DAY_SUMS

Sums = Mapping[str, Any]

_ROWS_PER_QUERY = 2000
_TOTALS = {f"total_{name}": Sum(name, default=0) for name in DAY_SUMS}


def _percentage(part: float, whole: int) -> Decimal | str:
    # Adding zero turns -0.00 into 0.00.
    return (Decimal(100 * part) / whole).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0 if whole else ""


# A column added here appears in the totals, in both tables of the page and in the CSV.
COLUMNS: dict[str, Callable[[Sums], Any]] = {
    "Hands": lambda sums: sums["total_hands"],
    "Wagered": lambda sums: money_cell(sums["total_wagered"]),
    "House result": lambda sums: money_cell(sums["total_house_net"]),
    "Hold %": lambda sums: _percentage(sums["total_house_net"], sums["total_wagered"]),
    "Expected hold %": lambda sums: "" if sums["expected_hold"] is None else _percentage(sums["expected_hold"], 1),
}


class Report:
    def __init__(self, first: date, last: date, table: str | None) -> None:
        tallies = DayTally.objects.filter(day__range=(first, last))
        self._tallies = tallies.filter(table=table) if table else tallies
        self._expected_hold = cache(expected_hold)

    def figures(self, sums: Sums) -> list[Any]:
        """The columns, for one table's sums or for the total."""
        hold = self._expected_hold(sums["table_id"]) if "table_id" in sums else self._overall_expected_hold()
        return [column({**sums, "expected_hold": hold}) for column in COLUMNS.values()]

    def _overall_expected_hold(self) -> float | None:
        """Weighted by wagers. A table without odds adds wagers and no result, as one where a player deals does."""
        tables = [(self._expected_hold(sums["table_id"]), sums["total_wagered"]) for sums in self.by_table()]
        expected = [hold * wagered for hold, wagered in tables if hold is not None and wagered]
        return float(sum(expected) / sum(wagered for _, wagered in tables)) if expected else None

    def _summed_by(self, *columns: str) -> QuerySet[Any, Any]:
        sums: QuerySet[Any, Any] = self._tallies.values(*columns).annotate(**_TOTALS)
        return sums

    def total(self) -> Sums:
        return self._tallies.aggregate(**_TOTALS)

    def house_result_by_day(self) -> dict[date, int]:
        return {sums["day"]: sums["total_house_net"] for sums in self._summed_by("day").order_by("day")}

    def by_table(self) -> QuerySet[Any, Any]:
        return self._summed_by("table_id", "table__name").order_by("table__name", "table_id")

    def by_day_and_table(self) -> QuerySet[Any, Any]:
        return self._summed_by("day", "table_id", "table__name").order_by("-day", "table_id")

    def csv_pages(self) -> Iterator[list[list[Any]]]:
        rows = self.by_day_and_table()
        while page := list(rows[:_ROWS_PER_QUERY]):
            yield [
                [sums["day"].isoformat(), sums["table_id"], sums["table__name"], *self.figures(sums)] for sums in page
            ]
            day, table = page[-1]["day"], page[-1]["table_id"]
            rows = self.by_day_and_table().filter(day__lte=day).exclude(day=day, table__lte=table)


USUAL_DAYS = 30
ROWS_PER_PAGE = 100

DayTally._meta.verbose_name_plural = "report"  # what the admin's index calls this page


def _day_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Give a day as year-month-day, such as 2030-01-31."},
    )


class ReportForm(forms.Form):
    first = _day_field("From")
    last = _day_field("To")
    table = forms.ModelChoiceField(
        Table.objects.filter(practice=False).only("name").order_by("name"), required=False, empty_label="All tables"
    )

    def clean(self) -> None:
        values = self.cleaned_data
        values["first"], values["last"] = values.get("first") or date.min, values.get("last") or date.max
        if values["first"] > values["last"]:
            self.add_error("last", "The last day is before the first.")

    def report(self) -> Report:
        values = self.cleaned_data
        return Report(values["first"], values["last"], values["table"] and values["table"].pk)


def _shown(report: Report, page_number: str | None) -> dict[str, Any]:
    by_day = report.house_result_by_day()
    page = Paginator(report.by_day_and_table(), ROWS_PER_PAGE).get_page(page_number)
    return {
        "columns": list(COLUMNS),
        "totals": list(zip(COLUMNS, report.figures(report.total()), strict=True)),
        "chart": day_chart("House result", by_day) if by_day else "",
        "tables": [(sums, report.figures(sums)) for sums in report.by_table()],
        "days": [(sums, report.figures(sums)) for sums in page],
        "page": page,
    }


@admin.register(DayTally)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ("day", "table_id", "hands", money_column("wagered"), money_column("house_net", "house result"))

    def get_urls(self) -> list[URLPattern]:
        audit = self.admin_site.admin_view(require_POST(self.audit_view))
        return [path("audit/", audit, name="tables_daytally_audit"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        today = timezone.now().date()
        usual = {"first": str(today - timedelta(days=USUAL_DAYS - 1)), "last": str(today)}
        form = ReportForm(usual | request.GET.dict())
        if form.is_valid() and request.GET.get("format") == "csv":
            return csv_response(
                "report.csv", ["Day", "Table", "Name", *COLUMNS], form.report().csv_pages(), for_spreadsheet=True
            )
        shown = _shown(form.report(), request.GET.get("page")) if form.is_valid() else {}
        context = {"title": "Report", "opts": self.opts, "form": form, "verdict": latest_verdict(), **shown}
        return TemplateResponse(
            request, "admin/tables/daytally/report.html", self.admin_site.each_context(request) | context
        )

    def audit_view(self, request: HttpRequest) -> HttpResponseRedirect:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if audit_and_store():
            self.message_user(request, "The audit found faults.", messages.ERROR)
        else:
            self.message_user(request, "The audit found no fault.", messages.SUCCESS)
        return HttpResponseRedirect(reverse("admin:tables_daytally_changelist"))
