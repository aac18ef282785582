"""The admin page for the notice, maintenance, and the site's name, logo and links, which are one row."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.admin.parts import GuardedAdmin, MergingForm, ParsedField
from blackjack_api.core.models import Service
from blackjack_api.core.service_settings import change_service, parse_until
from blackjack_api.values import service as values
from blackjack_api.values.scalars import parse_text

_NOTICE = ("notice", "notice_until")
_SETTINGS = (*_NOTICE, "maintenance", "name", "logo", "links")
_WIDE = forms.TextInput({"class": "vLargeTextField"})


def _parse_links(text: str) -> list[dict[str, str]]:
    if len(lines := values.link_lines(text)) > values.MAX_LINKS:
        raise ValueError(f"Give at most {values.MAX_LINKS} links.")
    links = []
    for number, line in enumerate(lines, 1):
        try:
            links.append(values.parse_link(line))
        except ValueError as error:
            raise ValueError(f"Link {number}: {error}") from None
    return links


def _links_as_text(service: Service) -> str:
    return "\r\n".join(f"{link['name']} {link['url']}" for link in service.links)  # as a browser sends line ends


class ServiceForm(MergingForm):
    notice = ParsedField(
        values.parse_notice_text,
        required=False,
        widget=_WIDE,
        help_text=f"Every page and the terminal show this text, of up to {values.MAX_NOTICE_LENGTH} characters.",
    )
    notice_until = forms.CharField(
        required=False, help_text="The notice ends by itself at this time, such as 31 Jan 2030 22:00. Empty for never."
    )
    maintenance = forms.BooleanField(
        required=False, help_text="No table takes an opening bet. Running rounds finish, and nobody idles out."
    )
    name = ParsedField(values.parse_name, help_text="It heads the pages and the admin.")
    logo = ParsedField(values.parse_url, required=False, widget=_WIDE, help_text="The http(s) address of a picture.")
    links = ParsedField(
        _parse_links,
        required=False,
        widget=forms.Textarea({"class": "vLargeTextField", "rows": 4}),
        help_text=f"Up to {values.MAX_LINKS}, one on each line, such as: House rules https://example.com/rules",
    )
    reason = ParsedField(
        lambda text: parse_text(text, MAX_REASON_LENGTH), required=False, widget=_WIDE, help_text="For the log."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        service, shown = self.instance, dict.fromkeys(_NOTICE, "")
        if service.has_notice:  # one that has ended is not shown, or its time would end the next one too
            shown["notice"] = service.notice
            if service.notice_until:
                shown["notice_until"] = f"{timezone.localtime(service.notice_until):%d %b %Y %H:%M}"
        self.initial = {**self.initial, **shown, "links": _links_as_text(service)}
        self.changes: dict[str, Any] = {}

    def clean_notice_until(self) -> Any:
        text = self.cleaned_data["notice_until"]
        if not (text and self.cleaned_data.get("notice") and set(_NOTICE) & set(self.changed_data)):
            return None
        try:
            return parse_until(text, timezone.get_current_timezone())
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_links(self) -> Any:
        return self.cleaned_data["links"] or []

    def clean(self) -> Any:
        """Note what the operator changed. A notice's text and its end go together."""
        changed = {*self.changed_data, *(_NOTICE if set(_NOTICE) & set(self.changed_data) else ())}
        self.changes = {name: self.cleaned_data.get(name) for name in _SETTINGS if name in changed}
        return self.cleaned_data


@admin.register(Service)
class ServiceAdmin(GuardedAdmin):
    form = ServiceForm
    preserve_filters = False  # Django would treat the form's key as a list filter, and redirect back with it

    @admin.display(description="links")
    def links_as_text(self, service: Service) -> str:
        return _links_as_text(service) or "-"

    def get_fields(self, request: HttpRequest, obj: Service | None = None) -> Any:
        if self.has_change_permission(request):
            return (*_SETTINGS, "reason")
        return [name.replace("links", "links_as_text") for name in _SETTINGS]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, fields=_SETTINGS)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Service:
        return Service.current()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": "Notice, maintenance and name", "subtitle": None, "show_save_and_continue": False}
        return self.change_view(request, str(Service.ONLY_ID), extra_context=context)

    def save_model(self, request: HttpRequest, obj: Service, form: Any, change: bool) -> None:
        change_service(request.user.pk or 0, form.changes, form.cleaned_data["reason"])

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """Add no second entry: `change_service` has logged the change."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
