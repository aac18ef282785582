"""The parts of the admin's first page. `tables/admin-overview.js` fetches them again every few seconds."""

from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from blackjack_api.core.admin.graphs import step_chart
from blackjack_api.values.money import format_money
from blackjack_api.values.times import to_datetime
from tables.overview.admin.attention import alerts_for
from tables.overview.services.playing import who_is_playing
from tables.overview.services.slow_results import kept_if_slow
from tables.overview.services.today import read_day
from tables.stats.services.days import midnight

PARTS_TEMPLATE = "admin/overview/parts.html"


def _today() -> dict[str, Any]:
    zone, date = timezone.get_current_timezone(), timezone.localdate()
    start, end = midnight(date, zone), midnight(date + timedelta(days=1), zone)
    day = kept_if_slow(read_day, start, end)
    by_quarter = day.house_net_by_quarter
    so_far = zip(map(to_datetime, [start, *by_quarter]), accumulate(by_quarter.values(), initial=0), strict=True)
    return {
        "date": date,
        "hands": day.hands,
        "wagered": format_money(day.wagered),
        "house_result": format_money(sum(by_quarter.values())),
        "chart": step_chart("House result so far", list(so_far), timezone.now()) if by_quarter else "",
    }


def parts_context(request: HttpRequest) -> dict[str, Any]:
    """Return the parts that this operator may see. The others are not even read."""
    operator = request.user
    return {
        "alerts": alerts_for(operator),
        "playing": who_is_playing() if operator.has_perm("tables.view_table") else None,
        "today": _today() if operator.has_perm("tables.view_daytally") else None,
    }


def parts_view(request: HttpRequest) -> HttpResponse:
    return render(request, PARTS_TEMPLATE, parts_context(request))
