"""The rows that play leaves behind, to read."""

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html

from blackjack_api.core.admin_parts import ReadOnlyAdmin, money_column
from tables.models import Bet, Hand, Seat


@admin.display(description="round")
def round_link(hand: Hand) -> str:
    url = f"{reverse('admin:tables_round_changelist')}?table__id__exact={hand.table_id}&number={hand.round}"
    return format_html('<a href="{}">{}</a>', url, hand.round)


@admin.register(Seat)
class SeatAdmin(ReadOnlyAdmin):
    list_display = ("table_id", "number", "name", money_column("stake"), money_column("bet"))
    ordering = ("table_id", "number")


@admin.register(Hand)
class HandAdmin(ReadOnlyAdmin):
    lookups = ("player__id", "table__id")
    list_display = (
        *("dealt_at", "table_id", round_link, "seat", "name", "kind", "cards"),
        *(money_column("bet"), "status", "outcome", money_column("net")),
    )


@admin.register(Bet)
class BetAdmin(ReadOnlyAdmin):
    list_display = ("at", "table_id", "round", "seat", "player", "kind", money_column("amount"))
    list_select_related = ("player",)
