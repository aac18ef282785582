"""The ledger, to read. Every order and search here has an index, so the lists stay quick as it grows."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Account, Player, Transfer
from blackjack_api.core.admin_parts import ReadOnlyAdmin, money_column


class SearchByPlayerAdmin(ReadOnlyAdmin):
    """Searches for a whole username, or else for a whole value of the one column in `search_fields`."""

    player_field = "player"

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        if not (term := search_term.strip()):
            return queryset, False
        if player := Player.objects.named(term).first():
            return queryset.filter(**{self.player_field: player}), False
        return queryset.filter(**{self.search_fields[0]: term}), False


@admin.register(Account)
class AccountAdmin(SearchByPlayerAdmin):
    list_display = ("key", "player", money_column("balance"))
    list_select_related = ("player",)
    search_fields = ("key",)
    search_help_text = "A whole username or key."
    ordering = ("key",)


@admin.register(Transfer)
class TransferAdmin(SearchByPlayerAdmin):
    list_display = (
        *("id", "at", "kind", "from_account", "to_account", money_column("amount")),
        *("player", "paid_for"),
    )
    list_select_related = ("player",)
    lookups = ("player__id",)
    search_fields = ("reference",)
    search_help_text = "A whole username or reference."

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (*self.list_display, money_column("balance", "bankroll after"), "actor")

    def get_ordering(self, request: HttpRequest) -> Any:
        # By id alone, Postgres might walk the whole ledger backwards to reach a player who left long ago.
        return ("-at", "-id") if request.GET.get("player__id__exact") or request.GET.get("q") else self.ordering

    @admin.display(description="reason or reference")
    def paid_for(self, transfer: Transfer) -> str | None:
        return transfer.reason or transfer.reference

    @admin.display(description="from")
    def from_account(self, transfer: Transfer) -> str:
        return transfer.source_id

    @admin.display(description="to")
    def to_account(self, transfer: Transfer) -> str:
        return transfer.target_id
