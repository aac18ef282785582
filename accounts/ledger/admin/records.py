"""Read-only admin pages for the ledger. Every search uses an index, so they stay quick as it grows."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.ledger.admin.player_search import players_named
from accounts.models import Account, Player, Transfer
from blackjack_api.core.admin.parts import PeriodFilter, ReadOnlyAdmin, money_column, text_column, time_column
from blackjack_api.core.admin.player_links import with_player_links


def shown_reason(transfer: Transfer) -> str:
    has_reason = transfer.kind in (Transfer.Kind.ADJUSTMENT, Transfer.Kind.TRANSFER)
    is_erased = has_reason and transfer.player and transfer.player.deleted_at
    return "Erased, since the player is deleted" if is_erased else transfer.reason


class SearchByPlayerAdmin(ReadOnlyAdmin):
    """Searches for any whole name of a player, and for a whole value of the one column in `search_fields`."""

    time_field: str | None = None

    def rows_of(self, player: Player) -> Q:
        return Q(player=player)

    def rows_about(self, term: str) -> Q | None:
        return Q(**{self.search_fields[0]: term})

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        if not (term := search_term.strip()):
            return queryset, False
        found = self.rows_about(term) or Q()
        for player in players_named(term):
            found |= self.rows_of(player)
        return queryset.filter(found) if found else queryset.none(), False

    def get_ordering(self, request: HttpRequest) -> Any:
        # By id alone, Postgres might walk all rows backwards to reach a player who left long ago.
        term = request.GET.get("q")
        is_for_player = "player__id__exact" in request.GET or (term and players_named(term))
        return (f"-{self.time_field}", "-id") if self.time_field and is_for_player else self.ordering


@admin.register(Account)
class AccountAdmin(SearchByPlayerAdmin):
    list_display = ("key", text_column("player"), money_column("balance"))
    list_select_related = ("player",)
    search_fields = ("key",)
    search_help_text = "A player's whole username, display name or external id, or a key."
    ordering = ("key",)


@admin.register(Transfer)
class TransferAdmin(SearchByPlayerAdmin):
    time_field = "at"
    list_filter = (PeriodFilter,)
    list_display = (
        *("id", time_column("at"), "kind", text_column("source_id", "from"), text_column("target_id", "to")),
        *(money_column("amount"), text_column("player"), "paid_for"),
    )
    list_select_related = ("player",)
    lookups = ("player__id",)
    search_fields = ("reference",)
    search_help_text = "A player's whole username, display name or external id, or a reference."

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        columns = (*self.list_display, money_column("balance", "bankroll after"), text_column("actor"))
        return with_player_links(request, columns)

    def rows_about(self, term: str) -> Q | None:
        return super().rows_about(term) if "/" in term else None  # an "or" would lose the index of the player's lines

    @admin.display(description="reason or reference")
    def paid_for(self, transfer: Transfer) -> str | None:
        return shown_reason(transfer) or transfer.reference
