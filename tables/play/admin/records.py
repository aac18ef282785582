"""Admin pages for seats, hands, bets and rounds. A round's page tells its story, to settle disputes."""

from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from accounts.ledger.admin.records import SearchByPlayerAdmin
from accounts.ledger.services.bankrolls import may_adjust
from accounts.models import Player, Transfer
from blackjack_api.core.admin.actions import ActionAdmin
from blackjack_api.core.admin.parts import ChoiceFilter, PeriodFilter, money_column, text_column, time_column
from blackjack_api.core.admin.player_links import with_player_links
from blackjack_api.values.money import format_money
from tables.engine.narration import in_words, side_bet_title
from tables.models import Bet, Hand, Round, Seat, Table
from tables.models.policies import FREE_CHIPS, KINDS
from tables.play.admin.player_ids import player_ids
from tables.play.admin.pools import fill_in_names
from tables.play.admin.rule_words import rules_in_words
from tables.play.admin.story import story_lines
from tables.play.admin.table_search import tables_named
from tables.play.presenters.history import RoundView, round_views, settled_rounds
from tables.play.store.recorder import payment_reference
from tables.play.store.states import state_of


class ChipsFilter(ChoiceFilter):
    title = parameter_name = "chips"
    unchosen = "Real"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("practice", "Practice"), ("tournament", "Tournament")]  # the kinds of table that have free chips

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        kind = KINDS[str(self.value())] if self.value() in dict(self.lookup_choices) else None
        if queryset.model is Hand:
            # Not practice=False: SQLite would read that as NOT practice, which cannot use the index.
            queryset = queryset.filter(practice__in=[kind is not None])
        elif kind is None:
            # Not a join, which would start from the tables and then sort all their rows.
            queryset = queryset.exclude(Exists(Table.objects.filter(FREE_CHIPS, pk=OuterRef("table"))))
        return queryset.filter(table__in=Table.objects.filter(kind)) if kind else queryset


class RecordAdmin(SearchByPlayerAdmin):
    lookups: tuple[str, ...] = ("table__id", "chips")
    list_filter: ClassVar[tuple[Any, ...]] = (ChipsFilter, PeriodFilter)
    search_fields = ("table_id",)
    search_help_text = "A player's whole username, display name or external id, or a table's whole name or id."

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(table__in=Table.with_clearing.filter(clearing=True))

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        fill_in_names(changelist.result_list)
        return changelist

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        fill_in_names([row := super().get_object(request, object_id, from_field)])
        return row

    def rows_about(self, term: str) -> Q | None:
        return Q(table__in=ids) if (ids := tables_named(term)) else None

    def get_list_display(self, request: HttpRequest) -> Any:
        may_view_rounds = request.user.has_perm("tables.view_round")
        columns = with_player_links(request, self.list_display, name_is_players=True)
        return [round_link if may_view_rounds and column == "round" else column for column in columns]


@admin.display(description="round")
def round_link(row: Hand | Bet) -> str:
    url = reverse("admin:tables_round_by_number", args=[row.table_id, row.round])
    return format_html('<a href="{}">{}</a>', url, row.round)


def wager(hand: Hand) -> str:
    title = side_bet_title(hand.side_bet) if hand.side_bet else hand.kind
    return title + (f", box {hand.box + 1}" if hand.box else "")


@admin.display(description="bet")
def bet_and_free(hand: Hand) -> str:
    return format_money(hand.bet) + (f" + {format_money(hand.free)} free" if hand.free else "")


@admin.display(description="outcome")
def outcome_and_line(hand: Hand) -> str:
    return (hand.outcome or "-") + (f" ({in_words(hand.line)})" if hand.line else "")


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
        *(time_column("dealt_at", "dealt"), "table_id", "round", "seat", "name", wager, "cards"),
        *(bet_and_free, "status", outcome_and_line, money_column("net")),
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


def _link_transfers(table_id: str, record: RoundView, lines: list[dict[str, Any]]) -> None:
    """Add the id of its ledger transfer to each line that reports a payment."""
    references = {}
    for line in lines:
        if line["type"] in ("paid", "side_bet"):
            kind = "side_bet" if "side_bet" in line else "insurance" if line["hand"] is None else "hand"
            index = line.get("index") or line.get("hand") or 0
            reference = payment_reference(table_id, record.number, line["seat"], kind, index)
            references[reference + ("/void" if line["outcome"] == "void" else "")] = line
    for paid, transfer in Transfer.objects.filter(reference__in=references).values_list("reference", "pk"):
        references[str(paid)]["transfer"] = transfer


def _staff_actions_during(row: Round, record: RoundView) -> QuerySet[LogEntry]:
    """Return what staff did to the table during a round, and for a second more, since an action is logged last."""
    assert row.settled_at is not None
    span = datetime.fromisoformat(record.events[0]["at"]), row.settled_at + timedelta(seconds=1)
    of_table = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Table), object_id=row.table_id)
    return of_table.filter(action_time__range=span).select_related("user").order_by("pk")


def _creditable(actor: Any, row: Round) -> list[Player]:
    """Return those who played a round for money, and whom this member of staff may credit."""
    hands = Hand.objects.filter(table=row.table_id, round=row.number, practice=False)
    players = Player.objects.filter(pk__in=hands.values("player"), deleted_at=None).order_by("username")
    may_credit = actor.has_perms(["accounts.adjust_bankroll", "accounts.view_player"])
    return [player for player in players if may_adjust(actor, player)] if may_credit else []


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
        if row := self.get_queryset(request).filter(table=table_id, number=number).first():
            return HttpResponseRedirect(self.object_url(row, "change"))
        return self.page(request, "admin/tables/round/story.html", f"Round {number} at {table_id}")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("log", "rules")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        row = self.find(request, object_id)
        if row.table.policies.is_pool:  # its round has no story, and may have 10,000 results
            return self.page(request, "admin/tables/table/pool.html", row.table.name, table=row.table)
        context: dict[str, Any] = {"round": row}
        if row.settled_at:
            (record,) = round_views(list(settled_rounds(row.table_id).filter(pk=row.pk)), None)
            # All cards were turned up in the end, so the story can name those that lay face down.
            card_events = (event for event in record.events if event["type"] == "card")
            for event, dealt in zip(card_events, record.cards, strict=True):
                event.update(card=dealt.card, face_down=event["card"] is None)
            drop_in, paid_by_app = bool(record.rules.get("drop_in")), state_of(row.table).policies.chips.paid_by_app
            names = {hand.seat: hand.player for hand in record.hands}
            lines = story_lines(record.events, names, drop_in=drop_in, paid_by_app=paid_by_app)
            context |= {"drop_in": drop_in, "paid_by_app": paid_by_app}
            _link_transfers(row.table_id, record, lines)
            context |= {"record": record, "lines": lines, "rules": sorted(rules_in_words(record.rules).items())}
            context["has_boxes"] = any(hand.box for hand in record.hands)
            context["player_ids"] = player_ids(
                state_of(row.table), [*names.values(), *filter(None, (line["about"] for line in lines))]
            )
            context["creditable"] = [] if paid_by_app else _creditable(request.user, row)
            context["deeds"] = _staff_actions_during(row, record)
        return self.page(request, "admin/tables/round/story.html", f"Round {row.number} at {row.table_id}", **context)
