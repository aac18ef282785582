"""The rows that play leaves behind, to read. A dispute starts here, from a player's name and a rough time."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from accounts.admin.ledger import SearchByPlayerAdmin
from blackjack_api.admin.parts import PeriodFilter, money_column, text_column, time_column
from tables.admin.floor import KindFilter
from tables.models import Bet, Hand, Seat, Table


class ChipsFilter(KindFilter):
    title = parameter_name = "chips"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        is_wanted = self.value() == "practice"
        if queryset.model is Hand:
            # Not practice=False: SQLite would read that as NOT practice, which cannot use the index.
            return queryset.filter(practice__in=[is_wanted])
        # Not a join, which would start from the tables and then sort all their rows.
        at_practice_tables = Q(table__in=Table.objects.filter(practice=True))
        return queryset.filter(at_practice_tables if is_wanted else ~at_practice_tables)


class RecordAdmin(SearchByPlayerAdmin):
    lookups: tuple[str, ...] = ("table__id", "chips")
    list_filter: ClassVar[tuple[Any, ...]] = (ChipsFilter, PeriodFilter)
    search_fields = ("table_id",)
    search_help_text = "A whole username, or a table's id."

    def rows_about(self, term: str) -> Q | None:
        return Q(table=term.lower()) if Table.objects.filter(pk=term.lower()).exists() else None

    def get_list_display(self, request: HttpRequest) -> Any:
        may_follow = request.user.has_perm("tables.view_round")
        return [round_link if may_follow and column == "round" else column for column in self.list_display]


@admin.display(description="round")
def round_link(row: Hand | Bet) -> str:
    url = reverse("admin:tables_round_by_number", args=[row.table_id, row.round])
    return format_html('<a href="{}">{}</a>', url, row.round)


@admin.register(Seat)
class SeatAdmin(RecordAdmin):
    list_display = ("table_id", "number", "name", money_column("stake"), money_column("bet"))
    list_filter = (ChipsFilter,)
    ordering = ("table_id", "number")


@admin.register(Hand)
class HandAdmin(RecordAdmin):
    time_field = "dealt_at"
    lookups = (*RecordAdmin.lookups, "player__id")
    list_display = (
        *(time_column("dealt_at", "dealt"), "table_id", "round", "seat", "name", "kind", "cards"),
        *(money_column("bet"), "status", "outcome", money_column("net")),
    )


@admin.register(Bet)
class BetAdmin(RecordAdmin):
    time_field = "at"
    list_display = (
        time_column("at"),
        "table_id",
        "round",
        "seat",
        text_column("player"),
        "kind",
        money_column("amount"),
    )
    list_select_related = ("player",)
