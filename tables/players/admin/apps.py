"""The admin pages for apps and their keys. They are registered here because `accounts` cannot import `tables`."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse

from accounts.integrations.admin.actions import ADD_KEY, APP_ACTIONS, add_key, count_undelivered, prefix_of
from accounts.integrations.admin.deliveries import FAILED, why_waiting
from accounts.integrations.services import webhooks
from accounts.ledger.services.transactions import mint_key
from accounts.models import Account, App, AppEvent
from blackjack_api.core.admin.actions import Action, ActionAdmin
from blackjack_api.core.admin.parts import time_column
from blackjack_api.core.admin.site import shown_once
from blackjack_api.values.money import format_money
from tables.models import Table
from tables.models.policies import KINDS
from tables.players.admin.app_form import AppForm, without_secrets
from tables.players.admin.economy_form import ECONOMY, read_only_fields
from tables.players.services.app_settings import CURRENCY, change_settings

USERS = ("turn_seconds", "users_may", "origins")
LIMITS = ("requests_per_minute", "most_players", "most_tables")
ADDED_COLUMN = time_column("created_at", "added")


def _count(rows: QuerySet[Any]) -> Coalesce:
    counts = rows.filter(app=OuterRef("pk")).values("app").annotate(count=Count("*")).values("count")
    return Coalesce(Subquery(counts), 0)


@admin.display(description="webhook address")
def webhook(app: App) -> str:
    stopped = "" if app.webhook_stopped_at is None else " (stopped by a 410)"
    return without_secrets(app.webhook_url) + stopped or "-"


def players(app: App) -> str:
    return f"{app.player_count} of {app.most_players}"


def tables(app: Any) -> str:
    return f"{app.table_count} of {app.most_tables}"


def failed_deliveries(app: Any) -> str:
    return str(app.failed_count)


@admin.register(App)
class AppAdmin(ActionAdmin):
    form = AppForm
    list_display = ("name", "is_active", players, tables, webhook, failed_deliveries, ADDED_COLUMN)
    search_fields = ("name",)
    ordering = ("name",)
    preserve_filters = False  # Django would treat the form's key as a list filter
    object_actions = APP_ACTIONS

    def get_queryset(self, request: HttpRequest) -> QuerySet[App]:
        """Annotate each app with its counts. Tables are counted the way that their limit counts them."""
        return App.objects.annotate(
            table_count=_count(Table.objects.filter(KINDS["listed"], deleted=False)),
            failed_count=_count(AppEvent.objects.filter(FAILED)),
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.shown_key_view)
        return [path("<int:app_id>/shown/<slug:prefix>/", view, name=self.url_name("shown")), *super().get_urls()]

    def get_fieldsets(self, request: HttpRequest, obj: App | None = None) -> Any:
        read_only = obj is not None and not self.has_change_permission(request, obj)
        return [
            (None, {"fields": ["name", webhook if read_only else "webhook_url"]}),
            ("Currency", {"fields": CURRENCY, "description": "These can change only before its first player."}),
            ("In place of the policy", {"fields": read_only_fields(ECONOMY) if read_only else ECONOMY}),
            ("Its users", {"fields": USERS}),
            ("Limits", {"fields": LIMITS}),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        fields = ("name", "webhook_url", *CURRENCY, *ECONOMY, *USERS, *LIMITS)
        return super().get_form(request, obj, change, fields=fields)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
        if app := context["original"]:
            minted = Account.objects.filter(key=mint_key(app.pk)).values_list("balance", flat=True).first()
            context |= {
                "title": app.name,
                "subtitle": None,
                "chips": format_money(-(minted or 0)),
                "undelivered": count_undelivered(app),
                "why_waiting": why_waiting(app) if app.is_active and app.webhook_url else None,
                "keys": app.keys.order_by("pk"),
                "buttons": self.buttons(request, app),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: App, form: AppForm, change: bool) -> None:
        if not change:
            obj.save()
            return
        # Saving the whole row would undo a new webhook secret, or a disabling, made since the row was read.
        change_settings(obj.pk, {name: getattr(obj, name) for name in form.changed_data})
        if "webhook_url" in form.changed_data:
            webhooks.resume(obj.pk)  # a stop or a delay that the old receiver asked for no longer applies

    def response_add(self, request: HttpRequest, obj: App, post_url_continue: str | None = None) -> HttpResponse:
        return self._show_key(request, obj, add_key(request.user, obj))  # still in the transaction that added it

    def response_action_done(self, request: HttpRequest, subject: Any, action: Action, result: Any) -> HttpResponse:
        if action is ADD_KEY:
            return self._show_key(request, subject, result)
        return super().response_action_done(request, subject, action, result)

    def _show_key(self, request: HttpRequest, app: App, secret: str) -> HttpResponse:
        """Show a new key in the response itself, since a redirect would have to store the key somewhere."""
        context = {"app": app, "key": secret, "may_view": self.has_view_permission(request)}
        page = self.page(request, "admin/accounts/app/key.html", f"A new key for {app}", **context)
        return shown_once(page, reverse(f"admin:{self.url_name('shown')}", args=[app.pk, prefix_of(app, secret)]))

    def shown_key_view(self, request: HttpRequest, app_id: int, prefix: str) -> HttpResponse:
        """Tell an operator who resubmitted the form that its key exists. They may have missed the first response."""
        app = self.find(request, str(app_id))
        if key := app.keys.filter(prefix=prefix).first():
            advice = "If you have not copied it, revoke it and add another."
            self.message_user(request, f"The key {key} was made, and cannot be shown again. {advice}", messages.WARNING)
        return HttpResponseRedirect(self.object_url(app, "change"))

    def has_delete_permission(self, request: HttpRequest, obj: App | None = None) -> bool:
        return False
