"""Who did what, and why."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.html import format_html

from accounts.admin.ledger import SearchByPlayerAdmin


@admin.register(LogEntry)
class LogAdmin(SearchByPlayerAdmin):
    list_display = ("action_time", "who", "subject", "what")
    list_select_related = ("user", "content_type")
    player_field = "user"
    search_fields = ("object_id",)
    search_help_text = "The whole username of an operator, or the id of a table or player."

    def who(self, entry: LogEntry) -> str:
        return str(entry.user)

    def subject(self, entry: LogEntry) -> str:
        name = f"{entry.content_type.name if entry.content_type else ''} {entry.object_repr}"
        url = None if entry.is_deletion() else entry.get_admin_url()
        return format_html('<a href="{}">{}</a>', url, name) if url else name

    @admin.display(description="what and why")
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
