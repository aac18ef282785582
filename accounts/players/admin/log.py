"""The admin page for the log of what staff did, and why."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.ledger.admin.records import SearchByPlayerAdmin
from accounts.models import Player
from accounts.players.admin.log_links import what_with_link, with_mentions
from blackjack_api.core.admin.parts import PeriodFilter, text_column, time_column
from blackjack_api.core.admin.player_links import VIEW_PLAYER


@admin.register(LogEntry)
class LogAdmin(SearchByPlayerAdmin):
    time_field = "action_time"
    list_display = (time_column("action_time", "when"), text_column("user", "who"), "subject", "what")
    list_filter = (PeriodFilter,)
    list_select_related = ("user", "content_type")
    search_fields = ("object_id",)
    search_help_text = "A whole name of an operator or a player, a table's name or id, or words from what was done."

    def rows_of(self, player: Player) -> Q:
        return Q(user=player) | Q(content_type=ContentType.objects.get_for_model(Player), object_id=player.pk)

    def rows_about(self, term: str) -> Q:
        found = Q(object_id=term.lower()) | Q(object_repr__iexact=term) | Q(change_message__icontains=term)
        # An entry may hold only its subject's id, so each admin that can find its objects by name is asked.
        for model in filter(self.admin_site.is_registered, apps.get_models()):
            if ids_named := getattr(self.admin_site.get_model_admin(model), "ids_named", None):
                found |= Q(content_type=ContentType.objects.get_for_model(model), object_id__in=ids_named(term))
        return found

    def get_list_display(self, request: HttpRequest) -> Any:
        @admin.display(description="subject")
        def link(entry: LogEntry) -> str:
            kind = entry.content_type
            may_follow = kind and request.user.has_perm(f"{kind.app_label}.view_{kind.model}")
            url = entry.get_admin_url() if may_follow and entry.object_id and not entry.is_deletion() else None
            return format_html('<a href="{}">{}</a>', url, self.subject(entry)) if url else self.subject(entry)

        linked = {"subject": link} | ({"what": what_with_link} if request.user.has_perm(VIEW_PLAYER) else {})
        return [linked.get(column, column) for column in super().get_list_display(request)]

    def get_queryset(self, request: HttpRequest) -> Any:
        return with_mentions(super().get_queryset(request))

    def subject(self, entry: LogEntry) -> str:
        return f"{entry.content_type.name if entry.content_type else ''} {entry.object_repr}"

    @admin.display(description="what and why")
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
