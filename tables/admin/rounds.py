"""Rounds, and the page that settles a dispute about one."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path

from accounts.models import Player, Transfer
from blackjack_api.admin.actions import ActionAdmin
from blackjack_api.admin.parts import time_column
from tables.admin.floor import story_lines
from tables.admin.records import RecordAdmin
from tables.models import Hand, Round, Table
from tables.presenters.history import RoundView, round_views
from tables.store.recorder import payment_reference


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


def _deeds_during(row: Round, record: RoundView) -> QuerySet[LogEntry]:
    """What staff did to the table from the round's first bet to its end, which a deed is logged just after."""
    assert row.settled_at is not None
    span = datetime.fromisoformat(record.events[0]["at"]), row.settled_at + timedelta(seconds=1)
    of_table = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Table), object_id=row.table_id)
    return of_table.filter(action_time__range=span).select_related("user").order_by("pk")


@admin.register(Round)
class RoundAdmin(RecordAdmin, ActionAdmin):
    time_field = "dealt_at"
    list_display = (
        *("number", "table_id", time_column("dealt_at", "dealt"), time_column("settled_at", "settled")),
        *("dealer_cards", "void"),
    )
    lookups = (*RecordAdmin.lookups, "number")

    def rows_of(self, player: Player) -> Q:
        return Q(Exists(Hand.objects.filter(player=player, table=OuterRef("table"), round=OuterRef("number"))))

    def get_ordering(self, request: HttpRequest) -> Any:
        return self.ordering  # no index has a player's rounds by time

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.by_number_view)
        return [path("at/<str:table_id>/<int:number>/", view, name=self.url_name("by_number")), *super().get_urls()]

    def by_number_view(self, request: HttpRequest, table_id: str, number: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if row := Round.objects.filter(table=table_id, number=number).only("pk").first():
            return HttpResponseRedirect(self.object_url(row, "change"))
        return self.page(request, "admin/tables/round/story.html", f"Round {number} at {table_id}")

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
            context["deeds"] = _deeds_during(row, record)
        return self.page(request, "admin/tables/round/story.html", f"Round {row.number} at {row.table_id}", **context)
