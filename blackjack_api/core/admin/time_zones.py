"""Shows the admin in the operator's time zone: the one that they chose, or else their browser's.

Both are cookies. `core/admin-zone.js` sets the browser's, and `zone_view` the chosen one.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from urllib.parse import unquote

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone

from blackjack_api.values.dates import parse_zone

CHOSEN_COOKIE, BROWSER_COOKIE = "admin_zone", "browser_zone"
_ADMIN = "/admin/"
_YEAR_SECONDS = 365 * 24 * 3600

Handler = Callable[[HttpRequest], HttpResponseBase]


def _zone_of(request: HttpRequest) -> tzinfo:
    for cookie in (CHOSEN_COOKIE, BROWSER_COOKIE):
        with suppress(KeyError, ValueError):
            return parse_zone(unquote(request.COOKIES[cookie]))
    return UTC


def operator_zone(get_response: Handler) -> Handler:
    """Make the operator's zone Django's current one, for the admin's pages only."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(_ADMIN):
            return get_response(request)
        with timezone.override(_zone_of(request)):
            return get_response(request)

    return middleware


def format_day(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return f"{local.day} {local:%b %Y}"


def format_clock(moment: datetime) -> str:
    """Return a time such as "18:30:05 CET". The zone tells apart the two hours at which the clocks go back."""
    local = timezone.localtime(moment)
    zone = local.tzname() or ""
    return f"{local:%H:%M:%S} {zone if zone.isalpha() else f'UTC{zone}'}"


def format_moment(moment: datetime) -> str:
    return f"{format_day(moment)}, {format_clock(moment)}"


class ZoneForm(forms.Form):
    zone = forms.CharField(
        label="Time zone", required=False, help_text="A name such as Europe/Paris. Leave it empty for your browser's."
    )

    def clean_zone(self) -> str:
        try:
            return parse_zone(typed).key if (typed := self.cleaned_data["zone"]) else ""
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


def zone_view(request: HttpRequest) -> HttpResponse:
    """Let the operator choose another zone than their browser's."""
    initial = {"zone": request.COOKIES.get(CHOSEN_COOKIE)}
    form = ZoneForm(request.POST if request.method == "POST" else None, initial=initial)
    if not form.is_valid():
        context = admin.site.each_context(request) | {"title": "Your time zone", "form": form}
        return TemplateResponse(request, "admin/time_zone.html", context)
    response = HttpResponseRedirect(reverse("admin:index"))
    if zone := form.cleaned_data["zone"]:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(CHOSEN_COOKIE, zone, _YEAR_SECONDS, path=_ADMIN, secure=secure, samesite="Lax")
    else:
        response.delete_cookie(CHOSEN_COOKIE, path=_ADMIN)
    return response
