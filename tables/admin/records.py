"""The rows that play leaves behind, to read."""

from django.contrib import admin

from blackjack_api.core.admin_parts import ReadOnlyAdmin, money_column
from tables.models import Bet, Hand, Round, Seat


@admin.register(Seat)
class SeatAdmin(ReadOnlyAdmin):
    list_display = ("table_id", "number", "name", money_column("stake"), money_column("bet"))
    ordering = ("table_id", "number")


@admin.register(Round)
class RoundAdmin(ReadOnlyAdmin):
    list_display = ("number", "table_id", "dealt_at", "settled_at", "dealer_cards", "void")


@admin.register(Hand)
class HandAdmin(ReadOnlyAdmin):
    list_display = (
        *("dealt_at", "table_id", "round", "seat", "name", "kind", "cards"),
        *(money_column("bet"), "status", "outcome", money_column("net")),
    )


@admin.register(Bet)
class BetAdmin(ReadOnlyAdmin):
    list_display = ("at", "table_id", "round", "seat", "player", "kind", money_column("amount"))
    list_select_related = ("player",)
