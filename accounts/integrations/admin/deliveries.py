"""The admin's list of failed webhooks. Staff who may change apps can also resend or dismiss them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from accounts.integrations.admin.actions import CHANGE_APP, VIEW_APP, is_paused, log_dismissal, log_for_app
from accounts.integrations.admin.tenant_filters import AppFilter
from accounts.integrations.services import webhooks
from accounts.models import App, AppEvent
from blackjack_api.core.admin.parts import ReadOnlyAdmin, text_column
from blackjack_api.core.admin.time_zones import format_moment
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.times import to_datetime

FAILED = Q(failure__gt="")  # the condition of the index `webhooks_failing`, so that no delivered event is read

# The admin lists only events whose webhook failed, so it names the model after those.
AppEvent._meta.verbose_name, AppEvent._meta.verbose_name_plural = "failed delivery", "failed deliveries"


def why_waiting(app: App) -> str | None:
    if not app.is_active:
        return "the app is disabled"
    if not app.webhook_url:
        return "the app has no webhook address"
    if app.webhook_stopped_at is not None:
        return f"the receiver answered 410 Gone at {_format_time(app.webhook_stopped_at)}"
    if is_paused(app):
        return f"the receiver is overloaded, and is left alone until {_format_time(app.webhook_paused_until)}"
    return None


def _format_time(milliseconds: int) -> str:
    return format_moment(to_datetime(milliseconds))


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("retrying", "Retrying"), ("given-up", "Given up")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[AppEvent]) -> QuerySet[AppEvent]:
        return queryset.filter(due_at__isnull=self.value() == "given-up") if self.value() else queryset


@admin.register(AppEvent)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = (
        text_column("number", "event"),
        text_column("app"),
        "type",
        "happened",
        "attempts",
        "failure",
        "state",
    )
    list_display_links = None
    list_filter = (AppFilter, StateFilter)
    lookups = (AppFilter.parameter_name, StateFilter.parameter_name)
    ordering = ("-app_id", "-number")
    actions = ("send_again", "dismiss")

    def get_queryset(self, request: HttpRequest) -> QuerySet[AppEvent]:
        # Apps are prefetched, since a join might start from them and miss the index.
        return AppEvent.objects.filter(FAILED).defer("data").prefetch_related("app")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Failed deliveries"})

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(VIEW_APP) or self.has_send_permission(request)

    def has_send_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CHANGE_APP)

    def happened(self, event: AppEvent) -> str:
        return _format_time(event.at)

    def state(self, event: AppEvent) -> str:
        if event.due_at is None:
            return "Given up"
        return f"Waiting: {why}" if (why := why_waiting(event.app)) else f"Next try at {_format_time(event.due_at)}"

    @admin.action(description="Send again", permissions=["send"])
    def send_again(self, request: HttpRequest, events: QuerySet[AppEvent]) -> None:
        if not (apps := App.objects.filter(pk__in=events.values("app"))):
            self.message_user(request, "None of those is still failing, so nothing was sent.", messages.WARNING)
        for app in apps:
            count = webhooks.send_again(events.filter(app=app))
            what = f"{count} event{pluralize(count)}"
            with write_transaction():
                log_for_app(request.user, app, f"Ordered {what} to be sent again")
            if why := why_waiting(app):
                self.message_user(request, f"{app}: {what} must wait, because {why}.", messages.WARNING)
            else:
                self.message_user(request, f"{app}: {what} will be sent again now.", messages.SUCCESS)

    @admin.action(description="Dismiss, and never send", permissions=["send"])
    def dismiss(self, request: HttpRequest, events: QuerySet[AppEvent]) -> None:
        if not (apps := App.objects.filter(pk__in=events.values("app"))):
            self.message_user(request, "None of those is still failing, so nothing was dismissed.", messages.WARNING)
        for app in apps:
            log_dismissal(request.user, app, count := webhooks.dismiss(events.filter(app=app)))
            self.message_user(request, f"{app}: dismissed {count} event{pluralize(count)}.", messages.SUCCESS)
