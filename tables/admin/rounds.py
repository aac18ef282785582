"""Rounds, and the page that settles a dispute about one."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from accounts.models import Transfer
from blackjack_api.core.admin_actions import ActionAdmin
from blackjack_api.core.admin_parts import ReadOnlyAdmin
from tables.admin.story import story_lines
from tables.history import RoundView, round_views
from tables.models import Round
from tables.store.payments import payment_reference


def _with_transfers(table_id: str, record: RoundView, lines: list[dict[str, Any]]) -> None:
    """Give each payment its row in the ledger."""
    references = {}
    for line in lines:
        if line["type"] == "paid":
            kind = "insurance" if line["hand"] is None else "hand"
            reference = payment_reference(table_id, record.number, line["seat"], kind, line["hand"] or 0)
            references[reference + ("/void" if line["outcome"] == "void" else "")] = line
    for paid, transfer in Transfer.objects.filter(reference__in=references).values_list("reference", "pk"):
        references[str(paid)]["transfer"] = transfer


@admin.register(Round)
class RoundAdmin(ReadOnlyAdmin, ActionAdmin):
    list_display = ("number", "table_id", "dealt_at", "settled_at", "dealer_cards", "void")
    lookups = ("table__id", "number")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("log", "rules")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        row = self.find(request, object_id)
        context: dict[str, Any] = {"round": row}
        if row.settled_at:
            (record,) = round_views([row], None)
            # All cards were turned up in the end, so the story can name those that lay face down.
            cards = iter(record.cards)
            events = [
                event | {"card": next(cards).card, "face_down": event["card"] is None}
                if event["type"] == "card"
                else event
                for event in record.events
            ]
            lines = story_lines(events, {hand.seat: hand.player for hand in record.hands})
            _with_transfers(row.table_id, record, lines)
            context |= {"record": record, "lines": lines, "rules": sorted(record.rules.items())}
        return self.page(request, "admin/tables/round/story.html", f"Round {row.number} at {row.table_id}", **context)
