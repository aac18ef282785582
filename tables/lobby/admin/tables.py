"""Tables in the admin. Nothing is saved from a form: every change goes through the services."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import URLPattern, path
from msgspec.structs import asdict

from accounts.integrations.admin.tenant_filters import PUBLIC
from accounts.models import App
from blackjack_api.core.admin.actions import ActionAdmin
from blackjack_api.values.errors import ServiceError
from tables.audit.verdicts import latest_audit_result
from tables.engine import management
from tables.engine.rules import TableRules
from tables.engine.variant import GameStep, Variant
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.lobby.admin import floor, kinds
from tables.lobby.admin.actions import TABLE_ACTIONS
from tables.lobby.admin.followers import obstacles_to_deleting
from tables.lobby.admin.inheritance import about, why_fixed
from tables.lobby.admin.odds import check_on_next_page, odds_context, typed_odds_context, warn_of_saved_rules
from tables.lobby.admin.table_form import TableForm, rule_fieldsets, table_form
from tables.lobby.services.opening import PRESETS, delete_unused_table, has_history, open_table
from tables.models import Table
from tables.odds.lookup import has_odds
from tables.play.admin.rule_words import rules_in_words
from tables.play.admin.slugs import restore_slug
from tables.play.admin.table_search import tables_matching, tables_named
from tables.play.services.changes import change_table, read_current_table
from tables.play.services.staff import run_and_describe
from tables.play.store.states import read_table, state_of


def _cloned(request: HttpRequest) -> Table | None:
    return Table.objects.filter(pk=request.GET.get("clone")).first()


def _starting_point(request: HttpRequest, table: Table | None) -> tuple[Variant[Any], TableRules]:
    """Return the variant and rules that the form shows: the table's own, or for a new one what the URL names."""
    if table := table or _cloned(request):
        state = state_of(table)
        return VARIANTS[table.variant], state.pending_rules or state.rules
    if preset := PRESETS.get(request.GET.get("preset", "")):
        return VARIANTS[preset.variant], management.opening_rules(VARIANTS[preset.variant], preset.rules)
    variant = VARIANTS.get(request.GET.get("variant", ""), VARIANTS[DEFAULT_VARIANT])
    return variant, variant.rules_type()


def _pending_changes(table_id: str) -> str:
    state = read_table(table_id).state
    now, wanted = (rules_in_words(asdict(rules)) for rules in (state.rules, state.pending_rules or state.rules))
    return ", ".join(f"{name} from {now[name]} to {value}" for name, value in wanted.items() if value != now[name])


@admin.register(Table)
class TableAdmin(ActionAdmin):
    list_display = floor.COLUMNS
    list_display_links = None
    list_select_related = ("owner", "app")
    lookups = (kinds.KindFilter.parameter_name, kinds.TenantFilter.parameter_name, *kinds.RELATIONS)
    list_filter = (kinds.TenantFilter, kinds.KindFilter, "status")
    search_fields = ("name",)  # this shows the box; `get_search_results` does the search
    search_help_text = "Part of a name or an id, an external id, or a whole name of a player who owns it or sits there."
    actions = None  # Django's bulk delete would bypass the services
    object_actions = TABLE_ACTIONS
    page_after_action = "live"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        return floor.with_today(super().get_queryset(request))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Table], search_term: str) -> Any:
        return queryset.filter(pk__in=tables_matching(term)) if (term := search_term.strip()) else queryset, False

    def ids_named(self, term: str) -> list[str]:
        """Return the ids of the tables with this name, for the search of the log."""
        return tables_named(term)

    def get_list_display(self, request: HttpRequest) -> Any:
        """Leave out the columns about apps when they would be empty."""
        has_apps = kinds.listed_tenant(request) != PUBLIC and App.objects.exists()
        return [column for column in super().get_list_display(request) if has_apps or column not in floor.APP_COLUMNS]

    def get_ordering(self, request: HttpRequest) -> Any:
        # Players' tables are too many to sort, and an index has them by age.
        return ("-created_at", "-id") if request.GET.get("kind") in kinds.PLAYERS_KINDS else ("name",)

    def get_urls(self) -> list[URLPattern]:
        live = path("<str:object_id>/live/", self.admin_site.admin_view(self.live_view), name=self.url_name("live"))
        # No id has a dot, so this cannot be taken for a table.
        odds = path("odds.html", self.admin_site.admin_view(self.odds_view), name=self.url_name("odds"))
        return [live, odds, *super().get_urls()]

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        table = super().get_object(request, restore_slug(object_id), from_field)
        # An idle table takes up its parent's changes only when it is read.
        looks = request.method == "GET" and table and table.policies.rules.inherited
        if table and looks and read_current_table(table.pk, None).state.version != table.version:
            table.refresh_from_db()
        return table

    def odds_view(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        context = typed_odds_context(_starting_point(request, None)[0], request.GET.dict())
        return render(request, "admin/tables/table/odds_parts.html", context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        warn_of_saved_rules(request)
        return super().changelist_view(request, {"title": "Tables", "verdict": latest_audit_result()})

    def live_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        table = self.find(request, object_id)
        if table.policies.is_pool:
            return self.page(request, "admin/tables/table/pool.html", table.name, table=table)
        context = floor.live_context(table.pk) | {"waiting_changes": _pending_changes(table.pk)}
        context |= {"table": table, "buttons": self.buttons(request, table)}
        if "part" in request.GET:
            return render(request, "admin/tables/table/live_parts.html", context)
        return self.page(request, "admin/tables/table/live.html", table.name, about=about(table), **context)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        table = context["original"]
        variant, rules = _starting_point(request, table)
        context |= {"presets": PRESETS, "variants": VARIANTS, "variant": variant.name, "has_odds": has_odds(rules)}
        context["fixed_rules"] = rules_in_words(rules.fixed())
        if table:
            context |= {"waiting_changes": _pending_changes(table.pk), "about": about(table)}
            context |= {"has_parent": table.policies.rules.inherited, "why_fixed": why_fixed(table)}
            context["show_save_and_add_another"] = not context["has_parent"]
        if request.method == "GET":
            context |= odds_context(rules)
        warn_of_saved_rules(request)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Table | None = None) -> Any:
        head = ["name", "id", "variant", "status"] if obj else ["name", "slug"]
        if not obj and App.objects.exists():
            head.append("app")
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": [*head, "rules"]})]
        return [(None, {"fields": head}), *rule_fieldsets(_starting_point(request, obj)[0], obj)]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Preselect the app: that of the table being cloned, or the one that the list was filtered by."""
        cloned, listed = _cloned(request), QueryDict(request.GET.get("_changelist_filters", ""))
        return {"app": cloned.app_id if cloned else listed.get("app")} | super().get_changeform_initial_data(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Table | None = None) -> Any:
        return ["id", "variant", "status", "rules"] if obj else []

    def rules(self, table: Table) -> str:
        """Show the rules as text, for staff who may view but not change them."""
        return "\n".join(f"{name}: {value}" for name, value in rules_in_words(asdict(state_of(table).rules)).items())

    def get_form(self, request: HttpRequest, obj: Table | None = None, change: bool = False, **kwargs: Any) -> Any:
        return table_form(*_starting_point(request, obj), obj)

    def save_model(self, request: HttpRequest, obj: Table, form: TableForm, change: bool) -> None:
        def configure(game: GameStep[Any]) -> None:
            changes = form.changes(game.state)
            form.saved_changes = run_and_describe(game, lambda game: management.configure(game, **changes))

        if change:
            change_table(obj.pk, configure)
            if waiting := _pending_changes(obj.pk):
                self.message_user(request, f"This waits for the next round: {waiting}.", messages.WARNING)
        else:
            values = form.cleaned_data
            wanted = {"name": values["name"], "rules": form.rule_changes(), "table_id": values["slug"] or None}
            app_id = values["app"].pk if values["app"] else None
            obj.pk = open_table(variant=form.game_variant.name, app_id=app_id, **wanted).state.id
        check_on_next_page(request, obj.pk)

    def construct_change_message(self, request: HttpRequest, form: Any, formsets: Any, add: bool = False) -> Any:
        return "Opened." if add else f"{form.saved_changes}."

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        try:
            if object_id and request.method == "POST" and (reason := why_fixed(self.find(request, object_id))):
                # Django's own 403 would tell the sender of a stale form that they lack a permission.
                raise ServiceError("permission_denied", message=reason)
            return super().changeform_view(request, object_id, *args, **kwargs)
        except ServiceError as error:  # the table changed between the form's check and the lock
            self.message_user(request, f"Nothing was saved. {error.detail}", messages.ERROR)
            return HttpResponseRedirect(request.path)

    def has_change_permission(self, request: HttpRequest, obj: Table | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and why_fixed(obj))

    def has_delete_permission(self, request: HttpRequest, obj: Table | None = None) -> bool:
        """Allow Django's delete only for an unused public table. Others have the "discard" action, or stay."""
        if obj and (obj.policies.access.deletable or obj.policies.rules.inherited or obj.policies.rules.fixed):
            return False
        if obj and has_history(state_of(obj)):
            return False
        return super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        obstacles = [line for table in objs for line in obstacles_to_deleting(table)]
        return [str(table) for table in objs], {}, set(), obstacles  # the page need not list shoes and events

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        try:
            return super().delete_view(request, object_id, extra_context)
        except ServiceError as error:  # it came into use between the page's check and the lock
            self.message_user(request, f"Nothing was deleted. {error.detail}", messages.ERROR)
            return HttpResponseRedirect(self.object_url(self.find(request, object_id), "live"))

    def delete_model(self, request: HttpRequest, obj: Table) -> None:
        delete_unused_table(obj.pk)
