"""The admin page for the operator's settings, which are one row. It is in `tables` since one setting is a table."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from accounts.models import Policy
from blackjack_api.core.admin.parts import GuardedAdmin
from tables.play.store.parent_tables import default_parent
from tables.players.admin.economy_form import ECONOMY, EconomyForm, read_only_fields

FIELDS = ("open_registration", "staff_need_second_factor", *ECONOMY, "most_won_from_players")


class PolicyForm(EconomyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "usual_table" in self.fields and default_parent(None).id is None:  # a read-only form has no fields
            self.fields["usual_table"].help_text += " It is not open, so blackjack is played by the default rules."


@admin.register(Policy)
class PolicyAdmin(GuardedAdmin):
    form = PolicyForm
    preserve_filters = False  # Django would treat the form's key as a list filter, and redirect back with it

    def get_fields(self, request: HttpRequest, obj: Policy | None = None) -> Any:
        return FIELDS if self.has_change_permission(request) else read_only_fields(FIELDS)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, fields=FIELDS)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Policy:
        return Policy.current()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": "Policy", "subtitle": None, "show_save_and_continue": False}
        return self.change_view(request, str(Policy.ONLY_ID), extra_context=context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
