"""Making and editing tables. Nothing is saved from the form: every change goes through the services."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from blackjack_api.core.admin_parts import GuardedAdmin
from blackjack_api.core.refusal import Refusal
from tables.admin.table_form import TableForm, rule_fieldsets, table_form
from tables.engine import management
from tables.engine.rules import TableRules
from tables.engine.variant import Variant
from tables.engine.variants import VARIANTS
from tables.models import Table
from tables.services.changes import change_table
from tables.services.opening import DEFAULT_VARIANT, open_table
from tables.store.states import state_of


@admin.register(Table)
class TableAdmin(GuardedAdmin):
    list_display = ("name", "id", "variant", "status", "practice")
    list_filter = ("practice", "status")
    search_fields = ("name", "id")
    ordering = ("practice", "name")

    def _starting_point(self, request: HttpRequest, table: Table | None) -> tuple[Variant[Any], TableRules]:
        if table is None:
            variant = VARIANTS.get(request.GET.get("variant", ""), VARIANTS[DEFAULT_VARIANT])
            return variant, variant.rules_type()
        state = state_of(table)
        return VARIANTS[table.variant], state.pending_rules or state.rules

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        starts = {"variants": list(VARIANTS), "chosen_variant": self._starting_point(request, None)[0].name}
        return super().add_view(request, form_url, starts)

    def get_fieldsets(self, request: HttpRequest, obj: Table | None = None) -> Any:
        head = ["name", "id", "variant", "status"] if obj else ["name", "slug"]
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": head})]
        return [(None, {"fields": head}), *rule_fieldsets(self._starting_point(request, obj)[0])]

    def get_readonly_fields(self, request: HttpRequest, obj: Table | None = None) -> Any:
        return ["id", "variant", "status"] if obj else []

    def get_form(self, request: HttpRequest, obj: Table | None = None, change: bool = False, **kwargs: Any) -> Any:
        return table_form(*self._starting_point(request, obj))

    def save_model(self, request: HttpRequest, obj: Table, form: TableForm, change: bool) -> None:
        name, rules = form.cleaned_data["name"], form.rule_changes()
        if change:
            new_name = name if "name" in form.changed_data else None
            change_table(obj.pk, lambda game: management.configure(game, new_name, rules))
        else:
            slug = form.cleaned_data["slug"] or None
            obj.pk = open_table(name=name, variant=form.game_variant.name, rules=rules, table_id=slug).state.id

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:  # the table changed between the form's check and the lock
            self.message_user(request, f"Nothing was saved. {refusal.detail}", messages.ERROR)
            return HttpResponseRedirect(request.get_full_path())

    def has_delete_permission(self, request: HttpRequest, obj: Table | None = None) -> bool:
        return False
