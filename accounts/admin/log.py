"""Who did what, and why."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.admin.ledger import SearchByPlayerAdmin
from accounts.models import Player


@admin.register(LogEntry)
class LogAdmin(SearchByPlayerAdmin):
    list_display = ("action_time", "who", "subject", "what")
    list_select_related = ("user", "content_type")
    player_field = "user"
    search_fields = ("object_id",)
    search_help_text = "The whole username of an operator, or the id of a table or player."

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Actions log a player's id. One query names all those on the page."""
        changelist, player_type = super().get_changelist_instance(request), ContentType.objects.get_for_model(Player)
        entries = [entry for entry in changelist.result_list if entry.content_type == player_type]
        players = Player.objects.only("username").in_bulk({int(entry.object_id) for entry in entries})
        for entry in entries:
            entry.object_repr = str(players.get(int(entry.object_id), entry.object_repr))
        return changelist

    def who(self, entry: LogEntry) -> str:
        return str(entry.user)

    def subject(self, entry: LogEntry) -> str:
        name = f"{entry.content_type.name if entry.content_type else ''} {entry.object_repr}"
        url = None if entry.is_deletion() else entry.get_admin_url()
        return format_html('<a href="{}">{}</a>', url, name) if url else name

    @admin.display(description="what and why")
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
