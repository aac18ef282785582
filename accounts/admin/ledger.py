"""The ledger, to read."""

from django.contrib import admin

from accounts.models import Account, Transfer
from blackjack_api.core.admin_parts import ReadOnlyAdmin, money_column


@admin.register(Account)
class AccountAdmin(ReadOnlyAdmin):
    list_display = ("key", "player", money_column("balance"))
    list_select_related = ("player",)
    search_fields = ("key", "player__username")
    ordering = ("key",)


@admin.register(Transfer)
class TransferAdmin(ReadOnlyAdmin):
    list_display = ("id", "at", "kind", "source", "target", money_column("amount"), "player", "reference", "reason")
    list_select_related = ("source", "target", "player")
