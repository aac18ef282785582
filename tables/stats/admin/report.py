"""The admin's report page, which also runs the audit and shows its last result."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.integrations.admin.tenant_filters import EVERYONE, PUBLIC, app_choices
from blackjack_api.core.admin.graphs import day_chart
from blackjack_api.core.admin.parts import ReadOnlyAdmin, money_column
from blackjack_api.core.api.exports import csv_response
from tables.audit.verdicts import audit_and_store, latest_audit_result
from tables.models import DayTally
from tables.stats.admin.report_sums import COLUMNS, Report, Sums, figures, line_names

DEFAULT_DAYS = 30
ROWS_PER_PAGE = 100
TEMPLATE = "admin/tables/daytally/report.html"

DayTally._meta.verbose_name_plural = "report"  # what the admin's index calls this page


def day_field(label: str, *, required: bool = False) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=required,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Give a day as year-month-day, such as 2030-01-31."},
    )


class ReportForm(forms.Form):
    first = day_field("From")
    last = day_field("To")
    app = forms.ChoiceField(choices=lambda: [(PUBLIC, "Public"), (EVERYONE, "All"), *app_choices()])
    table = forms.ChoiceField(
        required=False, error_messages={"invalid_choice": "Select a valid choice. That table is not among these."}
    )

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.fields["table"].choices = [("", "All tables"), *line_names(data["app"]).items()]  # type: ignore[attr-defined]

    def clean(self) -> None:
        values = self.cleaned_data
        values["first"], values["last"] = values.get("first") or date.min, values.get("last") or date.max
        if values["first"] > values["last"]:
            self.add_error("last", "The last day is before the first.")


def _with_wagers(row: Sums) -> Sums:
    """Add a row's cells, and its split by wager unless it has only hands."""
    wagers = row["wagers"] if any(each["wager"] != "hand" for each in row["wagers"]) else []
    return {**row, "figures": figures(row), "wagers": [(each["name"], figures(each)) for each in wagers]}


def _page_context(report: Report, page_number: str | None) -> dict[str, Any]:
    by_day = report.house_result_by_day()
    page = Paginator(report.days_and_lines(), ROWS_PER_PAGE).get_page(page_number)
    return {
        "columns": list(COLUMNS),
        "totals": list(zip(COLUMNS, figures(report.total), strict=True)),
        "chart": day_chart("House result", by_day) if by_day else "",
        "wagers": _with_wagers(report.total)["wagers"],
        "tables": [_with_wagers(row) for row in report.by_line],
        "days": [_with_wagers(row) for row in report.by_day_and_line(list(page))],
        "without_odds": report.wagered_without_odds(),
        "page": page,
    }


@admin.register(DayTally)
class ReportAdmin(ReadOnlyAdmin):
    list_display = (
        *("day", "table_id", "wager", "hands"),
        *(money_column("wagered"), money_column("house_net", "house result")),
    )

    def get_urls(self) -> list[URLPattern]:
        audit = self.admin_site.admin_view(require_POST(self.audit_view))
        return [path("audit/", audit, name="tables_daytally_audit"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        today = timezone.now().date()
        defaults = {"first": str(today - timedelta(days=DEFAULT_DAYS - 1)), "last": str(today), "app": PUBLIC}
        form = ReportForm(defaults | request.GET.dict())
        chosen = form.cleaned_data if form.is_valid() else None
        report = Report(chosen["first"], chosen["last"], chosen["app"], chosen["table"]) if chosen else None
        if report and request.GET.get("format") in ("csv", "wagers-csv"):
            tenant, by_wager = form.cleaned_data["app"], request.GET["format"] == "wagers-csv"
            name = {PUBLIC: "report", EVERYONE: "report-all"}.get(tenant, f"report-app-{tenant}")
            header = ["Day", "Table", "Name", *(["Wager"] if by_wager else []), *COLUMNS]
            pages = report.csv_pages(by_wager=by_wager)
            return csv_response(f"{name}{'-wagers' if by_wager else ''}.csv", header, pages, for_spreadsheet=True)
        shown = _page_context(report, request.GET.get("page")) if report else {}
        context = {"title": "Report", "opts": self.opts, "form": form, "verdict": latest_audit_result(), **shown}
        return TemplateResponse(request, TEMPLATE, self.admin_site.each_context(request) | context)

    def audit_view(self, request: HttpRequest) -> HttpResponseRedirect:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if audit_and_store():
            self.message_user(request, "The audit found faults.", messages.ERROR)
        else:
            self.message_user(request, "The audit found no fault.", messages.SUCCESS)
        return HttpResponseRedirect(reverse("admin:tables_daytally_changelist"))
